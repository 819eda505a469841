package dev.annoop.processor.check.job;

import dev.annoop.internal.SplitRules;
import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.JobCandidate;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;

/** Checks that a job's annotations and classes can work together. */
final class AnnotationChecks {

  private static final Set<String> TEXT_FORMATS =
      Set.of(
          TypeFacts.hadoop("mapreduce.lib.output.TextOutputFormat"),
          TypeFacts.hadoop("mapreduce.lib.output.LazyOutputFormat"),
          "dev.annoop.runtime.output.DelimitedOutputFormat");

  private AnnotationChecks() {}

  static void check(JobContext context) {
    JobCandidate job = context.job;
    ShuffleChecks.checkConflicts(context);
    job.part(Role.INPUT_FORMAT).ifPresent(format -> checkInputFormat(context, format));
    for (Use use : context.annotations(Use.PARTITION_BY)) {
      if (job.classes().stream().anyMatch(part -> hasMultipleOutputs(context.facts, part))) {
        context.reportConflict(use, "MultipleOutputs, only with @SideOutput");
      }
    }
    for (Use step : context.annotations(Use.STEP)) {
      for (Use other : context.annotations(Use.INPUT_ROWS, Use.INPUT_FILES, Use.WHOLE_FILE)) {
        context.reportConflict(step, "@" + other.name());
      }
      job.part(Role.INPUT_FORMAT).ifPresent(format -> context.reportConflict(step, "inputFormat"));
    }
    for (Use use : context.annotations(Use.OUTPUT_DELIMITER)) {
      if (!writesText(context)) {
        context.reportConflict(use, "the outputFormat " + job.part(Role.OUTPUT_FORMAT).get());
      }
    }
    for (Use use : context.annotations(Use.COMBINE_SMALL_FILES)) {
      if (use.flag("mapperPerFile").orElse(true)
          && hasMultipleOutputs(context.facts, job.mapper())) {
        context.report(Problem.MULTIPLE_OUTPUTS, use.place(), job.mapper());
      }
    }
  }

  /** Whether the output is sure to be written as text. */
  static boolean mustBeText(JobContext context) {
    return writesText(context) && !context.configured && !context.mayBeStep;
  }

  private static boolean writesText(JobContext context) {
    return context.job.part(Role.OUTPUT_FORMAT).stream()
        .allMatch(format -> TEXT_FORMATS.contains(TypeFacts.name(format.type())));
  }

  private static void checkInputFormat(JobContext context, Part format) {
    context.annotation(Use.WHOLE_FILE).ifPresent(use -> context.reportConflict(use, "inputFormat"));
    TypeFacts facts = context.facts;
    TypeElement type = format.type();
    boolean mapred = facts.extendsHadoop(type.asType(), "mapred.InputFormat");
    if (SplitRules.makesOwnSplits(
        mapred, (method, parameters) -> facts.declaringClass(type, method, parameters))) {
      context
          .annotations(Use.COMBINE_SMALL_FILES, Use.INPUT_FILES)
          .forEach(use -> context.report(Problem.OWN_SPLITS, use.place(), format, use.name()));
    }
  }

  private static boolean hasMultipleOutputs(TypeFacts facts, Part part) {
    return facts
        .allFields(part.type())
        .map(Element::asType)
        .filter(type -> type.getKind() == TypeKind.DECLARED)
        .anyMatch(
            type ->
                facts.extendsHadoop(type, "mapreduce.lib.output.MultipleOutputs")
                    || facts.extendsHadoop(type, "mapred.lib.MultipleOutputs"));
  }
}
