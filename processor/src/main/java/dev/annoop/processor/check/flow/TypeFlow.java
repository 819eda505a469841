package dev.annoop.processor.check.flow;

import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.JobCandidate;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/**
 * Follows keys and values from the input format to the output format, and reports where they
 * disagree. A generic class such as {@code LongSumReducer<K>} gets its type arguments from its
 * neighbours.
 *
 * @param takes what the mapper declares
 * @param input what the mapper gets, where Annoop's own readers give it
 */
public record TypeFlow(KeyValue takes, KeyValue input, KeyValue mapOutput, KeyValue output) {

  private static final String STRING = "java.lang.String";

  /** Returns nothing after reporting that the types are unknown. */
  public static Optional<TypeFlow> trace(JobContext context) {
    JobCandidate job = context.job;
    Optional<Stage> first = Stage.of(context, Role.MAPPER);
    Optional<Stage> reducer = Stage.of(context, Role.REDUCER);
    Optional<Stage> combiner = Stage.of(context, Role.COMBINER);
    if (first.isEmpty()) {
      return Optional.empty();
    }
    Stage mapper = first.get();
    KeyValue input = feed(context, mapper);
    reducer.ifPresent(mapper::bindOutputsTo);
    Optional<KeyValue> emitted = mapper.emits();
    if (emitted.isEmpty()) {
      return Optional.empty();
    }
    KeyValue mapOutput = emitted.get();

    if (context.mayBeStep
        && !context.has(Use.STEP)
        && mapper.hasOpenInput()
        && reducer.filter(stage -> !stage.accepts(mapOutput)).isPresent()) {
      mapper.report(
          Problem.UNBOUND_TYPE,
          mapper.part,
          "they follow from what it reads, which may be files or, under @Step, an earlier step's"
              + " records");
      return Optional.empty();
    }
    combiner.ifPresent(stage -> checkCombiner(context, stage, mapOutput));
    Stage.of(context, Role.PARTITIONER).ifPresent(stage -> stage.take(job.mapper(), mapOutput));
    for (Role role : List.of(Role.SORT_COMPARATOR, Role.GROUPING_COMPARATOR)) {
      job.part(role)
          .ifPresent(comparator -> checkComparator(context, comparator, role, mapOutput.key()));
    }
    reducer.ifPresent(stage -> stage.take(job.mapper(), mapOutput));
    Optional<KeyValue> output =
        context
            .annotation(Use.AGGREGATE)
            .flatMap(use -> use.type("value"))
            .map(result -> new KeyValue(context.facts.hadoopType("io.NullWritable"), result))
            .or(() -> job.part(Role.REDUCER).isEmpty() ? emitted : reducer.flatMap(Stage::emits));
    Part last = job.lastTask();
    output.ifPresent(
        pair -> Stage.of(context, Role.OUTPUT_FORMAT).ifPresent(stage -> stage.take(last, pair)));
    return output.map(pair -> new TypeFlow(mapper.declaredInput(), input, mapOutput, pair));
  }

  /** Gives the mapper the records of the job's input, and returns their types. */
  private static KeyValue feed(JobContext context, Stage mapper) {
    TypeFacts facts = context.facts;
    TypeMirror text = facts.hadoopType("io.Text");
    KeyValue takes = mapper.declaredInput();
    Optional<Part> format = context.job.part(Role.INPUT_FORMAT);
    if (context.has(Use.INPUT_ROWS) || context.has(Use.STEP)) {
      // The mapper's own types say which rows or records.
      return takes;
    }
    if (context.has(Use.WHOLE_FILE)) {
      TypeMirror key =
          choose(takes.key(), text, facts, TypeFacts.hadoop("io.NullWritable"), STRING);
      TypeMirror bytes =
          PlainTypes.isBytes(takes.value()) ? takes.value() : facts.hadoopType("io.BytesWritable");
      KeyValue given =
          new KeyValue(
              key, choose(takes.value(), bytes, facts, TypeFacts.hadoop("io.Text"), STRING));
      if (mapper.accepts(given)) {
        mapper.take("@WholeFile", given);
      } else {
        mapper.report(Problem.WHOLE_FILE_TYPES, mapper.part, takes.key(), takes.value());
      }
      return given;
    }
    if (format.isPresent()) {
      List<? extends TypeMirror> declared = facts.arguments(format.get().type(), Role.INPUT_FORMAT);
      if (declared.isEmpty()) {
        return takes;
      }
      KeyValue given = new KeyValue(declared.get(0), declared.get(1));
      if (TypeFacts.name(format.get().type())
          .matches("org\\.apache\\.hadoop\\..*\\.(KeyValue)?TextInputFormat")) {
        given = plain(given, takes, facts);
      }
      mapper.take(format.get(), given);
      return given;
    }
    KeyValue writables = new KeyValue(facts.hadoopType("io.LongWritable"), text);
    KeyValue lines = plain(writables, takes, facts);
    if (mapper.accepts(lines)) {
      mapper.take("TextInputFormat", lines);
      return lines;
    }
    if (!context.configured) {
      mapper.report(Problem.NEEDS_INPUT_FORMAT, mapper.part, takes.key(), takes.value());
    }
    return writables;
  }

  /** Lines come as plain types to a mapper that asks for those. */
  private static KeyValue plain(KeyValue given, KeyValue takes, TypeFacts facts) {
    String key = facts.is(given.key(), TypeFacts.hadoop("io.Text")) ? STRING : "java.lang.Long";
    return new KeyValue(
        choose(takes.key(), given.key(), facts, key),
        choose(takes.value(), given.value(), facts, STRING));
  }

  /** The type that the mapper takes, if it is one of the others on offer, or else the usual one. */
  private static TypeMirror choose(
      TypeMirror taken, TypeMirror usual, TypeFacts facts, String... others) {
    return Arrays.stream(others).anyMatch(name -> facts.is(taken, name)) ? taken : usual;
  }

  private static void checkCombiner(JobContext context, Stage combiner, KeyValue mapOutput) {
    if (!combiner.take(context.job.mapper(), mapOutput)) {
      return;
    }
    Optional<KeyValue> combined = combiner.emits();
    for (int side = 0; side < 2 && combined.isPresent(); side++) {
      TypeMirror taken = mapOutput.side(side);
      TypeMirror emitted = combined.get().side(side);
      if (!Stage.fits(taken, emitted, context.facts)) {
        combiner.report(
            Problem.COMBINER_TYPES, combiner.part, taken, KeyValue.SIDES.get(side), emitted);
      }
    }
  }

  private static void checkComparator(
      JobContext context, Part comparator, Role role, TypeMirror key) {
    TypeFacts facts = context.facts;
    Optional<? extends TypeMirror> compared =
        facts.arguments(comparator.type(), role).stream().findFirst();
    // Hadoop's own comparators are raw, but each is nested in the class that it compares.
    if (compared.isEmpty()
        && facts.packageOf(comparator.type()).equals(TypeFacts.hadoop("io"))
        && comparator.type().getEnclosingElement() instanceof TypeElement outer) {
      compared = Optional.of(outer.asType());
    }
    if (compared.isPresent() && !Stage.fits(key, compared.get(), facts)) {
      Part mapper = context.job.mapper();
      context.report(
          Problem.TYPE_MISMATCH,
          comparator.place(),
          mapper,
          key,
          "key",
          comparator,
          compared.get());
    }
  }
}
