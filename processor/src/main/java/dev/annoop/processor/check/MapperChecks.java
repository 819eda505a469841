package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/** Checks that a job's mappers agree with each other, and with the sides of its join. */
final class MapperChecks {
  static final String JOIN_REDUCER = "dev.annoop.runtime.JoinReducer";

  private MapperChecks() {}

  static void check(List<JobContext> inputs, List<TypeFlow> flows) {
    JobContext context = inputs.get(0);
    TypeFacts facts = context.facts;
    Optional<DeclaredType> join =
        context
            .job
            .part(Role.REDUCER)
            .map(reducer -> facts.supertypes(reducer.type()).get(JOIN_REDUCER));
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
              Pair.SIDES.get(side),
              context.job.mapper(),
              first,
              side == 0 ? "" : ", or extend JoinReducer");
        }
      }
    }
    join.filter(type -> !type.getTypeArguments().isEmpty())
        .ifPresent(type -> checkJoin(context, type.getTypeArguments().subList(1, 3), flows));
  }

  private static void checkJoin(
      JobContext context, List<? extends TypeMirror> sides, List<TypeFlow> flows) {
    Part reducer = context.job.part(Role.REDUCER).orElseThrow();

    BiConsumer<String, String> report =
        (fault, remedy) ->
            context.report(
                Problem.JOIN_SIDES,
                reducer.place(),
                reducer,
                sides.get(0),
                sides.get(1),
                fault,
                remedy);
    if (flows.size() != 2) {
      report.accept(
          "its job has " + (flows.size() == 1 ? "one mapper" : flows.size() + " mappers"),
          "Name two with @MapReduceJob(mappers = ...)");
      return;
    }
    TypeFacts facts = context.facts;
    TypeMirror first = flows.get(0).mapOutput().value();
    TypeMirror second = flows.get(1).mapOutput().value();
    if (!facts.isAssignable(first, sides.get(0)) || !facts.isAssignable(second, sides.get(1))) {
      report.accept(
          "its mappers emit " + facts.shortName(first) + " and " + facts.shortName(second),
          facts.isAssignable(first, sides.get(1)) && facts.isAssignable(second, sides.get(0))
              ? "Swap the mappers"
              : "Change the mappers or the sides");
    }
  }
}
