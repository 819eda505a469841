package dev.annoop.processor.check.job;

import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.check.flow.KeyValue;
import dev.annoop.processor.check.flow.TypeFlow;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import java.util.List;
import java.util.Optional;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/** Checks that a job's mappers agree with each other, and with the sides of its join. */
final class MapperChecks {

  private MapperChecks() {}

  static void check(List<JobContext> inputs, List<TypeFlow> flows) {
    JobContext context = inputs.get(0);
    TypeFacts facts = context.facts;
    Optional<Part> reducer = context.job.part(Role.REDUCER);
    Optional<DeclaredType> join =
        reducer.map(part -> facts.supertypes(part.type()).get(JobContext.JOIN_REDUCER));
    for (int i = 1; i < inputs.size(); i++) {
      for (int side = 0; side < (join.isPresent() ? 1 : 2); side++) {
        TypeMirror first = flows.get(0).mapOutput().side(side);
        TypeMirror other = flows.get(i).mapOutput().side(side);
        Part mapper = inputs.get(i).job.mapper();
        if (!facts.types.isSameType(facts.types.erasure(first), facts.types.erasure(other))) {
          context.report(
              Problem.MAPPERS_DIFFER,
              mapper.place(),
              mapper,
              other,
              KeyValue.SIDES.get(side),
              context.job.mapper(),
              first,
              side == 0 ? "" : ", or extend JoinReducer");
        }
      }
    }
    if (join.isPresent() && !join.get().getTypeArguments().isEmpty()) {
      List<? extends TypeMirror> types = join.get().getTypeArguments();
      checkJoin(context, reducer.orElseThrow(), types.get(1), types.get(2), flows);
    }
  }

  private static void checkJoin(
      Scope scope, Part reducer, TypeMirror left, TypeMirror right, List<TypeFlow> flows) {
    TypeFacts facts = scope.facts;
    String fault = "its job has " + (flows.size() == 1 ? "one mapper" : flows.size() + " mappers");
    String remedy = "Name two with @MapReduceJob(mappers = ...)";
    if (flows.size() == 2) {
      TypeMirror first = flows.get(0).mapOutput().value();
      TypeMirror second = flows.get(1).mapOutput().value();
      if (facts.isAssignable(first, left) && facts.isAssignable(second, right)) {
        return;
      }
      boolean swapped = facts.isAssignable(first, right) && facts.isAssignable(second, left);
      fault = "its mappers emit " + facts.shortName(first) + " and " + facts.shortName(second);
      remedy = swapped ? "Swap the mappers" : "Change the mappers or the sides";
    }
    scope.report(Problem.JOIN_SIDES, reducer.place(), reducer, left, right, fault, remedy);
  }
}
