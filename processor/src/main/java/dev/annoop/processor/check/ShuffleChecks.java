package dev.annoop.processor.check;

import dev.annoop.internal.ShuffleRules;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.Candidate;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** States a job's facts to the {@link ShuffleRules}, and reports each fault at its place. */
final class ShuffleChecks {
  private ShuffleChecks() {}

  static void checkConflicts(JobContext context) {
    Candidate job = context.job;
    ShuffleRules rules = facts(context);
    // A @Configure method may yet add the reducer.
    rules.partsMustRun = job.saysMapOnly() || !context.configured;
    if (!rules.join) {
      job.part(Role.REDUCER)
          .ifPresent(part -> rules.parts.put(Role.REDUCER.attribute, part.toString()));
    }
    for (ShuffleRules.Fault fault : rules.conflicts()) {
      report(context, fault, context.annotation(fault.subject).map(Use::place).orElse(job.place()));
    }
  }

  static void checkKey(JobContext context, TypeMirror key, boolean serializable, Place user) {
    TypeFacts facts = context.facts;
    ShuffleRules rules = facts(context);
    rules.key = facts.shortName(key);
    rules.keyIsRow = PlainTypes.row(key, facts).isPresent() && PlainTypes.isShuffled(key, facts);
    Optional<TypeElement> element =
        facts.element(key).filter(any -> serializable && !facts.isVague(key));
    if (element.isPresent()) {
      rules.keyHasOrder = facts.isSubtype(key, TypeFacts.hadoop("io.WritableComparable"));
      rules.keyHasHashCode =
          !facts.declarer(element.get(), "hashCode", 0).equals("java.lang.Object");
    }
    for (ShuffleRules.Fault fault : rules.keyFaults()) {
      report(
          context,
          fault,
          fault.subject.equals("key")
              ? facts.place(element.orElseThrow(), user)
              : context.job.job().orElseThrow().place(fault.subject));
    }
  }

  private static ShuffleRules facts(JobContext context) {
    Candidate job = context.job;
    ShuffleRules rules = new ShuffleRules();
    for (Role role :
        List.of(Role.COMBINER, Role.PARTITIONER, Role.SORT_COMPARATOR, Role.GROUPING_COMPARATOR)) {
      job.part(role)
          .ifPresent(part -> rules.parts.put(role.attribute, TypeFacts.name(part.type())));
    }
    Optional<TypeElement> reducer = job.part(Role.REDUCER).map(Part::type);
    rules.shuffles = context.shuffles();
    rules.oneReducer = job.reducers().equals(Optional.of(1));

    rules.sortsValues = context.has(Use.SORT_VALUES);
    rules.join =
        reducer
            .filter(type -> context.facts.isSubtype(type.asType(), MapperChecks.JOIN_REDUCER))
            .isPresent();
    rules.reduces =
        reducer
            .filter(
                type ->
                    !TypeFacts.name(type)
                        .matches("org\\.apache\\.hadoop\\..*\\.(Identity)?Reducer"))
            .isPresent();
    rules.aggregates = context.has(Use.AGGREGATE);
    boolean sortsResult = !context.sortBy().isEmpty() && (rules.reduces || rules.aggregates);
    rules.totalOrder = context.has(Use.TOTAL_ORDER) && !sortsResult;
    rules.sortsRows = !context.sortBy().isEmpty() && !sortsResult;
    return rules;
  }

  private static void report(JobContext context, ShuffleRules.Fault fault, Place place) {
    context.report(Problem.valueOf(fault.rule.name()).saying(place, fault.message));
  }
}
