package dev.annoop.processor;

import com.google.auto.service.AutoService;
import dev.annoop.processor.analysis.Analysis;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.writer.JobWriter;
import java.io.IOException;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/**
 * Writes each job's driver as soon as the job is right, and reports what is still wrong at the end.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes({
  "dev.annoop.CacheFile",
  "dev.annoop.CombineSmallFiles",
  "dev.annoop.Configure",
  "dev.annoop.InputFiles",
  "dev.annoop.MapReduceJob",
  "dev.annoop.OutputDelimiter",
  "dev.annoop.Param",
  "dev.annoop.TotalOrder",
  "dev.annoop.WholeFile"
})
public final class AnnoopProcessor extends AbstractProcessor {
  private Analysis analysis;
  private JobWriter writer;

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    analysis = new Analysis(environment);
    writer = new JobWriter(environment);
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  @SuppressWarnings(
      "DoNotClaimAnnotations") // Unclaimed, they would fail users' -Xlint:all -Werror.
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    Messager messager = processingEnv.getMessager();
    Analysis.Round found = analysis.next(round.getRootElements());
    try {
      for (JobModel job : found.ready()) {
        writer.write(job).ifPresent(finding -> finding.report(messager));
      }
      if (round.processingOver()) {
        found.findings().stream().distinct().forEach(finding -> finding.report(messager));
        writer.writeServices();
      }
    } catch (IOException e) {
      messager.printMessage(Diagnostic.Kind.ERROR, "Annoop cannot write its files: " + e);
    }
    return true;
  }
}
