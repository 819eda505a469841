package dev.annoop.processor.check;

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
    if (context.shuffles() && !context.configured && !context.has(Use.AGGREGATE)) {
      TypeMirror key = flow.mapOutput().key();
      boolean writable = context.facts.isSubtype(key, TypeFacts.hadoop("io.Writable"));
      ShuffleChecks.checkKey(context, key, writable || checks.isAvro(key), mapper);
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
