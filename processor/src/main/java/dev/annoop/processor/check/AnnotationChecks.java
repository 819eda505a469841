package dev.annoop.processor.check;

import dev.annoop.internal.SplitRules;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.Candidate;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

/** Checks that a job's annotations and classes can work together. */
final class AnnotationChecks {

  private static final Set<String> TEXT_FORMATS =
      Set.of(
          TypeFacts.hadoop("mapreduce.lib.output.TextOutputFormat"),
          TypeFacts.hadoop("mapreduce.lib.output.LazyOutputFormat"),
          "dev.annoop.runtime.output.DelimitedOutputFormat");

  private AnnotationChecks() {}

  static void check(JobContext context) {
    Candidate job = context.job;
    ShuffleChecks.checkConflicts(context);
    job.part(Role.INPUT_FORMAT).ifPresent(format -> checkInputFormat(context, format));
    context
        .annotation(Use.PARTITION_BY)
        .filter(use -> job.classes().stream().anyMatch(part -> hasMultipleOutputs(context, part)))
        .ifPresent(
            use ->
                context.report(
                    Problem.CONFLICT,
                    use.place(),
                    "@PartitionBy",
                    "MultipleOutputs, only with @SideOutput"));
    context.annotation(Use.STEP).ifPresent(use -> checkStep(context, use));
    context
        .annotation(Use.OUTPUT_DELIMITER)
        .filter(use -> !writesText(context))
        .ifPresent(
            use ->
                context.report(
                    Problem.CONFLICT,
                    use.place(),
                    "@OutputDelimiter",
                    "the outputFormat " + job.part(Role.OUTPUT_FORMAT).orElseThrow()));
    context
        .annotation(Use.COMBINE_SMALL_FILES)
        .filter(
            use ->
                use.flag("mapperPerFile").orElse(true) && hasMultipleOutputs(context, job.mapper()))
        .ifPresent(use -> context.report(Problem.MULTIPLE_OUTPUTS, use.place(), job.mapper()));
  }

  private static void checkStep(JobContext context, Use step) {
    Stream.concat(
            Stream.of(Use.INPUT_ROWS, Use.INPUT_FILES, Use.WHOLE_FILE)
                .filter(context::has)
                .map(name -> "@" + name),
            context.job.part(Role.INPUT_FORMAT).map(format -> "inputFormat").stream())
        .forEach(other -> context.report(Problem.CONFLICT, step.place(), "@Step", other));
  }

  static boolean writesText(JobContext context) {
    return context
        .job
        .part(Role.OUTPUT_FORMAT)
        .map(format -> TEXT_FORMATS.contains(TypeFacts.name(format.type())))
        .orElse(true);
  }

  private static void checkInputFormat(JobContext context, Part format) {
    context
        .annotation(Use.WHOLE_FILE)
        .ifPresent(
            use -> context.report(Problem.CONFLICT, use.place(), "@WholeFile", "inputFormat"));
    TypeFacts facts = context.facts;
    TypeElement type = format.type();
    boolean mapred = facts.isSubtype(type.asType(), TypeFacts.hadoop("mapred.InputFormat"));
    if (SplitRules.makesOwnSplits(
        mapred, (method, parameters) -> facts.declarer(type, method, parameters))) {
      Stream.of(Use.COMBINE_SMALL_FILES, Use.INPUT_FILES)
          .flatMap(name -> context.annotation(name).stream())
          .forEach(use -> context.report(Problem.OWN_SPLITS, use.place(), format, use.name()));
    }
  }

  private static boolean hasMultipleOutputs(JobContext context, Part part) {
    TypeFacts facts = context.facts;
    return facts.lineage(part.type()).stream()
        .flatMap(type -> ElementFilter.fieldsIn(type.getEnclosedElements()).stream())
        .map(Element::asType)
        .anyMatch(
            type ->
                type.getKind() == TypeKind.DECLARED
                    && (facts.isSubtype(
                            type, TypeFacts.hadoop("mapreduce.lib.output.MultipleOutputs"))
                        || facts.isSubtype(type, TypeFacts.hadoop("mapred.lib.MultipleOutputs"))));
  }
}
