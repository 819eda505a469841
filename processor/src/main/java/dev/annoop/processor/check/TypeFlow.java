package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.Candidate;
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
record TypeFlow(Pair takes, Pair input, Pair mapOutput, Pair output) {

  private static final String STRING = "java.lang.String";

  /** Empty if the types are unknown, which has then been reported. */
  static Optional<TypeFlow> trace(JobContext context) {
    Candidate job = context.job;
    Optional<Stage> first = Stage.of(context, Role.MAPPER);
    Optional<Stage> reducer = Stage.of(context, Role.REDUCER);
    Optional<Stage> combiner = Stage.of(context, Role.COMBINER);
    if (first.isEmpty()) {
      return Optional.empty();
    }
    Stage mapper = first.get();
    Pair input = feed(context, mapper);
    reducer.ifPresent(mapper::bindOutputsTo);
    Optional<Pair> emitted = mapper.emits();
    if (emitted.isEmpty()) {
      return Optional.empty();
    }
    Pair mapOutput = emitted.get();

    if (context.mayBeStep
        && !context.has(Use.STEP)
        && mapper.hasOpenInput()
        && reducer.filter(stage -> !stage.accepts(mapOutput)).isPresent()) {
      context.report(
          Problem.UNBOUND_TYPE,
          mapper.part.place(),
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
    Optional<Pair> output =
        context
            .annotation(Use.AGGREGATE)
            .flatMap(use -> use.type("value"))
            .map(result -> new Pair(context.facts.hadoopType("io.NullWritable"), result))
            .or(() -> job.part(Role.REDUCER).isEmpty() ? emitted : reducer.flatMap(Stage::emits));
    Part last = job.part(Role.REDUCER).orElse(job.mapper());
    output.ifPresent(
        pair -> Stage.of(context, Role.OUTPUT_FORMAT).ifPresent(stage -> stage.take(last, pair)));
    return output.map(pair -> new TypeFlow(mapper.declaredInput(), input, mapOutput, pair));
  }

  private static Pair feed(JobContext context, Stage mapper) {
    TypeFacts facts = context.facts;
    TypeMirror text = facts.hadoopType("io.Text");
    Pair takes = mapper.declaredInput();
    Optional<Part> format = context.job.part(Role.INPUT_FORMAT);
    if (context.has(Use.INPUT_ROWS) || context.has(Use.STEP)) {
      // The mapper's own types say which rows or records.
      return takes;
    }
    if (context.has(Use.WHOLE_FILE)) {
      Pair given =
          new Pair(
              choose(takes.key(), text, facts, TypeFacts.hadoop("io.NullWritable"), STRING),
              PlainTypes.isBytes(takes.value())
                  ? takes.value()
                  : choose(
                      takes.value(),
                      facts.hadoopType("io.BytesWritable"),
                      facts,
                      TypeFacts.hadoop("io.Text"),
                      STRING));
      if (mapper.accepts(given)) {
        mapper.take("@WholeFile", given);
      } else {
        context.report(
            Problem.WHOLE_FILE_TYPES, mapper.part.place(), mapper.part, takes.key(), takes.value());
      }
      return given;
    }
    if (format.isPresent()) {
      List<? extends TypeMirror> declared = facts.arguments(format.get().type(), Role.INPUT_FORMAT);
      if (declared.isEmpty()) {
        return takes;
      }
      Pair given = new Pair(declared.get(0), declared.get(1));
      if (TypeFacts.name(format.get().type())
          .matches("org\\.apache\\.hadoop\\..*\\.(KeyValue)?TextInputFormat")) {
        given = plain(given, takes, facts);
      }
      mapper.take(format.get(), given);
      return given;
    }
    Pair lines = plain(new Pair(facts.hadoopType("io.LongWritable"), text), takes, facts);
    if (mapper.accepts(lines)) {
      mapper.take("TextInputFormat", lines);
    } else if (!context.configured) {
      context.report(
          Problem.NEEDS_INPUT_FORMAT, mapper.part.place(), mapper.part, takes.key(), takes.value());
    }
    return mapper.accepts(lines) ? lines : new Pair(facts.hadoopType("io.LongWritable"), text);
  }

  /** Lines come as plain types to a mapper that asks for those. */
  private static Pair plain(Pair given, Pair takes, TypeFacts facts) {
    return new Pair(
        choose(
            takes.key(),
            given.key(),
            facts,
            facts.is(given.key(), TypeFacts.hadoop("io.Text")) ? STRING : "java.lang.Long"),
        choose(takes.value(), given.value(), facts, STRING));
  }

  private static TypeMirror choose(
      TypeMirror taken, TypeMirror usual, TypeFacts facts, String... others) {
    return Arrays.stream(others).anyMatch(name -> facts.is(taken, name)) ? taken : usual;
  }

  private static void checkCombiner(JobContext context, Stage combiner, Pair mapOutput) {
    if (!combiner.take(context.job.mapper(), mapOutput)) {
      return;
    }
    combiner
        .emits()
        .ifPresent(
            combined -> {
              for (int side = 0; side < 2; side++) {
                if (!Stage.fits(mapOutput.side(side), combined.side(side), context.facts)) {
                  context.report(
                      Problem.COMBINER_TYPES,
                      combiner.part.place(),
                      combiner.part,
                      mapOutput.side(side),
                      Pair.SIDES.get(side),
                      combined.side(side));
                }
              }
            });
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
    compared
        .filter(type -> !Stage.fits(key, type, facts))
        .ifPresent(
            type ->
                context.report(
                    Problem.TYPE_MISMATCH,
                    comparator.place(),
                    context.job.mapper(),
                    key,
                    "key",
                    comparator,
                    type));
  }
}
