package dev.annoop.processor.check.job;

import dev.annoop.processor.check.ClassChecks;
import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.check.flow.KeyValue;
import dev.annoop.processor.check.flow.TypeFlow;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/**
 * Checks that the classes of keys and values can do what the shuffle and the output ask of them.
 */
record RecordChecks(JobContext context, TypeFacts facts) {
  void check(TypeFlow flow) {
    Place mapper = context.job.mapper().place();
    Place last = context.job.lastTask().place();
    for (int side = 0; side < 2; side++) {
      TypeMirror shuffled = flow.mapOutput().side(side);
      ClassChecks.checkVisible(context, shuffled, mapper);
      ClassChecks.checkVisible(context, flow.output().side(side), last);
      if (context.shuffles() && !PlainTypes.isEncoded(shuffled, facts)) {
        checkSerializable(shuffled, KeyValue.SIDES.get(side), mapper);
      }
      checkWritable(flow.output().side(side), KeyValue.SIDES.get(side), last);
    }
    if (context.shuffles() && !context.configured && !context.has(Use.AGGREGATE)) {
      TypeMirror key = flow.mapOutput().key();
      ShuffleChecks.checkKey(context, key, facts.extendsHadoop(key, "io.Writable") || isAvro(key));
    }
    context.annotation(Use.OUTPUT_DELIMITER).ifPresent(use -> checkHeader(use, flow.output()));
  }

  private void checkSerializable(TypeMirror type, String side, Place user) {
    if (!facts.extendsHadoop(type, "io.Writable")) {
      if (!context.configured && !isAvro(type)) {
        context.report(Problem.NOT_SERIALIZABLE, user, side, type);
      }
    } else if (!context.configured || !facts.isAbstractOrObject(type)) {
      // Hadoop wants exactly the declared class, and creates it to read into.
      TypeElement element = facts.element(type).orElseThrow();
      ClassChecks.checkInstantiable(
          context, element, TypeFacts.isAbstract(element) ? user : facts.place(element, user));
    }
  }

  /** Hadoop's default serialisations take these too. */
  private boolean isAvro(TypeMirror type) {
    return facts.isSubtype(type, "org.apache.avro.specific.SpecificRecord")
        || facts.extendsHadoop(type, "io.serializer.avro.AvroReflectSerializable");
  }

  private void checkWritable(TypeMirror type, String side, Place user) {
    Optional<Part> format = context.job.part(Role.OUTPUT_FORMAT);
    if (format.isPresent()
        && !facts.isAbstractOrObject(type)
        && TypeFacts.name(format.get().type())
            .equals(TypeFacts.hadoop("mapreduce.lib.output.SequenceFileOutputFormat"))) {
      if (PlainTypes.isEncoded(type, facts) && !context.configured) {
        context.report(Problem.ROW_IN_SEQUENCE_FILE, user, type);
      } else {
        checkSerializable(type, side, user);
      }
    }
    if (!AnnotationChecks.mustBeText(context)
        || context.has(Use.OUTPUT_ROWS)
        || PlainTypes.row(type, facts).isPresent()
        || facts.isAbstractOrObject(type)) {
      return;
    }
    boolean delimited = context.has(Use.OUTPUT_DELIMITER);
    Optional<TypeElement> element = facts.element(type);
    boolean columns = delimited && (isList(type) || facts.shortName(type).equals("byte[]"));
    if (!columns && !facts.hasToString(type)) {
      context.report(
          Problem.NO_TO_STRING, element.map(found -> facts.place(found, user)).orElse(user), type);
    }
  }

  private void checkHeader(Use delimiter, KeyValue row) {
    int names = delimiter.strings("header").size();
    int fields = 0;
    for (TypeMirror side : List.of(row.key(), row.value())) {
      if (facts.isAbstractOrObject(side) || isList(side)) {
        return;
      }
      if (!facts.is(side, TypeFacts.hadoop("io.NullWritable"))) {
        fields +=
            PlainTypes.row(side, facts)
                .map(type -> PlainTypes.fields(type, facts).size())
                .orElse(1);
      }
    }
    if (names > 0 && names != fields) {
      context.report(Problem.HEADER_WIDTH, delimiter.place("header"), names, fields);
    }
  }

  private boolean isList(TypeMirror type) {
    return facts.isSubtype(type, "java.lang.Iterable")
        || facts.extendsHadoop(type, "io.ArrayWritable");
  }
}
