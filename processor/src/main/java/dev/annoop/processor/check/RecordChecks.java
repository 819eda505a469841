package dev.annoop.processor.check;

import dev.annoop.internal.JobRules;
import dev.annoop.internal.RowRules;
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
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/**
 * Checks that the classes of keys and values can do what the shuffle and the output ask of them.
 */
final class RecordChecks {
  private static final String OBJECT = "java.lang.Object";
  private static final String NULL_WRITABLE = TypeFacts.hadoop("io.NullWritable");

  private final JobContext context;
  private final TypeFacts facts;
  private final Candidate job;

  private RecordChecks(JobContext context) {
    this.context = context;
    this.facts = context.facts;
    this.job = context.job;
  }

  static void check(JobContext context, TypeFlow flow) {
    RecordChecks checks = new RecordChecks(context);
    Place mapper = context.job.mapper().place();
    Place last = context.job.part(Role.REDUCER).map(Part::place).orElse(mapper);
    for (int side = 0; side < 2; side++) {
      ClassChecks.checkVisible(context, flow.mapOutput().side(side), mapper);
      ClassChecks.checkVisible(context, flow.output().side(side), last);
      if (context.shuffles()
          && !PlainTypes.isShuffled(flow.mapOutput().side(side), context.facts)) {
        checks.checkSerializable(flow.mapOutput().side(side), Pair.SIDES.get(side), mapper);
      }
      checks.checkWritable(flow.output().side(side), Pair.SIDES.get(side), last);
    }
    if (context.shuffles() && !context.configured) {
      checks.checkKey(flow.mapOutput().key(), mapper);
      checks.checkGroupsStayWhole();
      checks.checkKeyCanChange(flow.mapOutput().key());
    }
    context
        .annotation(Use.OUTPUT_DELIMITER)
        .ifPresent(use -> checks.checkHeader(use, flow.output()));
  }

  private void checkSerializable(TypeMirror type, String side, Place user) {
    if (!facts.isSubtype(type, TypeFacts.hadoop("io.Writable"))) {
      if (!context.configured && !isAvro(type)) {
        context.report(Problem.NOT_SERIALIZABLE, user, side, type);
      }
    } else if (!context.configured || !facts.isVague(type)) {
      // Hadoop wants exactly the declared class, and creates it to read into.
      TypeElement element = facts.element(type).orElseThrow();
      ClassChecks.checkInstantiable(
          context, element, TypeFacts.isAbstract(element) ? user : facts.place(element, user));
    }
  }

  /** Hadoop's default serialisations take these too. */
  private boolean isAvro(TypeMirror type) {
    return facts.isSubtype(type, "org.apache.avro.specific.SpecificRecord")
        || facts.isSubtype(type, TypeFacts.hadoop("io.serializer.avro.AvroReflectSerializable"));
  }

  private void checkKey(TypeMirror key, Place user) {
    boolean serializable = facts.isSubtype(key, TypeFacts.hadoop("io.Writable")) || isAvro(key);
    if (!serializable || facts.isVague(key)) {
      return;
    }
    TypeElement element = facts.element(key).orElseThrow();
    if (job.part(Role.SORT_COMPARATOR).isEmpty()
        && !facts.isSubtype(key, TypeFacts.hadoop("io.WritableComparable"))) {
      context.report(Problem.NOT_COMPARABLE, facts.place(element, user), key);
    }
    boolean hashed =
        job.part(Role.PARTITIONER)
            .map(part -> JobRules.isHashPartitioner(TypeFacts.name(part.type())))
            .orElse(!context.has(Use.TOTAL_ORDER));
    if (hashed
        && !job.reducers().equals(Optional.of(1))
        && facts.declarer(element, "hashCode", 0).equals(OBJECT)) {
      context.report(Problem.NO_HASH_CODE, facts.place(element, user), key);
    }
  }

  private void checkGroupsStayWhole() {
    boolean join =
        job.part(Role.REDUCER)
            .filter(reducer -> facts.isSubtype(reducer.type().asType(), MapperChecks.JOIN_REDUCER))
            .isPresent();
    Role grouping = join ? Role.SORT_COMPARATOR : Role.GROUPING_COMPARATOR;
    job.part(grouping)
        .filter(
            comparator ->
                job.part(Role.PARTITIONER).isEmpty()
                    && !context.has(Use.TOTAL_ORDER)
                    && !job.reducers().equals(Optional.of(1)))
        .ifPresent(
            comparator ->
                context.report(
                    Problem.SPLIT_GROUPS,
                    job.job().orElseThrow().place(grouping.attribute),
                    comparator));
  }

  private void checkKeyCanChange(TypeMirror key) {
    if (job.part(Role.GROUPING_COMPARATOR).isPresent()
        && PlainTypes.row(key, facts).isPresent()
        && PlainTypes.isShuffled(key, facts)
        && job.part(Role.REDUCER)
            .filter(
                reducer ->
                    !TypeFacts.name(reducer.type())
                        .matches("org\\.apache\\.hadoop\\..*\\.(Identity)?Reducer"))
            .isPresent()) {
      context.report(
          Problem.GROUPED_ROW,
          job.job().orElseThrow().place(Role.GROUPING_COMPARATOR.attribute),
          RowRules.groupedRowKey(facts.shortName(key)));
    }
  }

  private void checkWritable(TypeMirror type, String side, Place user) {
    Optional<Part> format = job.part(Role.OUTPUT_FORMAT);
    if (format.isPresent()
        && !facts.isVague(type)
        && TypeFacts.name(format.get().type())
            .equals(TypeFacts.hadoop("mapreduce.lib.output.SequenceFileOutputFormat"))) {
      if (PlainTypes.isShuffled(type, facts) && !context.configured) {
        context.report(Problem.ROW_IN_SEQUENCE_FILE, user, type);
      } else {
        checkSerializable(type, side, user);
      }
    }
    if (context.configured
        || context.mayBeStep
        || context.has(Use.OUTPUT_ROWS)
        || PlainTypes.row(type, facts).isPresent()
        || facts.isVague(type)
        || !AnnotationChecks.writesText(context)) {
      return;
    }
    boolean delimited = context.has(Use.OUTPUT_DELIMITER);
    Optional<TypeElement> element = facts.element(type);
    boolean columns = delimited && (isList(type) || facts.shortName(type).equals("byte[]"));
    if (!columns && !hasText(type, facts)) {
      context.report(
          Problem.NO_TO_STRING, element.map(found -> facts.place(found, user)).orElse(user), type);
    }
  }

  static boolean hasText(TypeMirror type, TypeFacts facts) {
    return facts
        .element(type)
        .filter(
            found ->
                found.getKind() != ElementKind.CLASS
                    || !facts.declarer(found, "toString", 0).equals(OBJECT))
        .isPresent();
  }

  private void checkHeader(Use delimiter, Pair row) {
    int names = delimiter.strings("header").size();
    int fields = 0;
    for (TypeMirror side : List.of(row.key(), row.value())) {
      if (facts.isVague(side) || isList(side)) {
        return;
      }
      fields +=
          facts.is(side, NULL_WRITABLE)
              ? 0
              : PlainTypes.row(side, facts)
                  .map(type -> PlainTypes.fields(type, facts).size())
                  .orElse(1);
    }
    if (names > 0 && names != fields) {
      context.report(Problem.HEADER_WIDTH, delimiter.place("header"), names, fields);
    }
  }

  private boolean isList(TypeMirror type) {
    return facts.isSubtype(type, "java.lang.Iterable")
        || facts.isSubtype(type, TypeFacts.hadoop("io.ArrayWritable"));
  }
}
