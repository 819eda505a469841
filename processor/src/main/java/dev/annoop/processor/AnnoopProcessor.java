package dev.annoop.processor;

import dev.annoop.processor.find.DriverList;
import dev.annoop.processor.find.EarlierBuild;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.model.WorkflowModel;
import dev.annoop.processor.writer.JobWriter;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/**
 * Writes each job's driver as soon as the job is right, and reports what is still wrong at the end.
 * It looks at classes without annotations too, since a new reducer changes the job of its mapper.
 */
@SupportedAnnotationTypes("*")
public final class AnnoopProcessor extends AbstractProcessor {
  private Analysis analysis;
  private JobWriter writer;
  private DriverList list;
  private boolean started;
  private List<String> keptDrivers = List.of();

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    analysis = new Analysis(environment);
    writer = new JobWriter(environment);
    list = new DriverList(environment.getFiler());
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    Messager messager = processingEnv.getMessager();
    if (processingEnv.getElementUtils().getTypeElement("dev.annoop.MapReduceJob") == null) {
      return false;
    }
    if (!started) {
      started = true;
      EarlierBuild earlier = new EarlierBuild(processingEnv, list.earlier());
      analysis.addCompiled(earlier.neighbours(round.getRootElements()));
      keptDrivers = earlier.driversOutOfSight();
    }
    Analysis.Round found = analysis.next(round.getRootElements());
    try {
      for (RowModel row : found.rows()) {
        writer.write(row);
      }
      for (JobModel job : found.ready()) {
        writer.write(job);
      }
      for (WorkflowModel workflow : found.workflows()) {
        writer.write(workflow);
      }
      if (round.processingOver()) {
        found.findings().stream().distinct().forEach(finding -> finding.report(messager));
        list.write(Stream.concat(writer.drivers(), keptDrivers.stream()));
      }
    } catch (IOException e) {
      messager.printMessage(Diagnostic.Kind.ERROR, "Annoop cannot write its files: " + e);
    }
    return false;
  }
}
