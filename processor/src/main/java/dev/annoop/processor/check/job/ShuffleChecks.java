package dev.annoop.processor.check.job;

import dev.annoop.internal.ShuffleRules;
import dev.annoop.internal.ShuffleRules.Fact;
import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.JobCandidate;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** States a job's facts to the {@link ShuffleRules}, and reports each fault at its place. */
final class ShuffleChecks {
  private ShuffleChecks() {}

  static void checkConflicts(JobContext context) {
    JobCandidate job = context.job;
    // A @Configure method may yet add the reducer.
    boolean partsMustRun = job.saysMapOnly() || !context.configured;
    for (ShuffleRules.Fault fault : describe(context).conflicts(partsMustRun)) {
      report(context, fault, context.annotation(fault.subject).map(Use::place).orElse(job.place()));
    }
  }

  static void checkKey(JobContext context, TypeMirror key, boolean serializable) {
    TypeFacts facts = context.facts;
    boolean isRow = PlainTypes.row(key, facts).isPresent() && PlainTypes.isEncoded(key, facts);
    Optional<TypeElement> element =
        facts.element(key).filter(any -> serializable && !facts.isAbstractOrObject(key));
    boolean hasOrder = element.isEmpty() || facts.extendsHadoop(key, "io.WritableComparable");
    boolean hasHashCode = element.isEmpty() || facts.overrides(element.get(), "hashCode");
    for (ShuffleRules.Fault fault :
        describe(context).keyFaults(facts.shortName(key), isRow, hasOrder, hasHashCode)) {
      report(
          context,
          fault,
          fault.subject.equals("key")
              ? facts.place(element.orElseThrow(), context.job.mapper().place())
              : context.job.annotation().orElseThrow().place(fault.subject));
    }
  }

  private static ShuffleRules describe(JobContext context) {
    JobCandidate job = context.job;
    Map<String, String> parts = new LinkedHashMap<>();
    for (Role role :
        List.of(Role.COMBINER, Role.PARTITIONER, Role.SORT_COMPARATOR, Role.GROUPING_COMPARATOR)) {
      job.part(role).ifPresent(part -> parts.put(role.attribute, TypeFacts.name(part.type())));
    }
    Optional<Part> reducer = job.part(Role.REDUCER);
    if (reducer.isPresent() && !context.joins()) {
      parts.put(Role.REDUCER.attribute, reducer.get().toString());
    }
    boolean reduces =
        reducer.isPresent()
            && !TypeFacts.name(reducer.get().type())
                .matches("org\\.apache\\.hadoop\\..*\\.(Identity)?Reducer");
    boolean byFields =
        context.annotation(Use.TOTAL_ORDER).filter(use -> !use.strings("by").isEmpty()).isPresent();
    boolean sortsResult = byFields && (reduces || context.has(Use.AGGREGATE));
    return new ShuffleRules(parts)
        .with(Fact.SHUFFLES, context.shuffles())
        .with(Fact.ONE_REDUCER, job.reducers().equals(Optional.of(1)))
        .with(Fact.TOTAL_ORDER, context.has(Use.TOTAL_ORDER) && !sortsResult)
        .with(Fact.SORTS_VALUES, context.has(Use.SORT_VALUES))
        .with(Fact.JOINS, context.joins())
        .with(Fact.AGGREGATES, context.has(Use.AGGREGATE))
        .with(Fact.SORTS_ROWS, byFields && !sortsResult)
        .with(Fact.REDUCES, reduces);
  }

  private static void report(JobContext context, ShuffleRules.Fault fault, Place place) {
    context.report(Problem.valueOf(fault.rule.name()).saying(place, fault.message));
  }
}
