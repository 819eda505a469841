package dev.annoop.processor;

import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/**
 * Claims Annoop's annotations, which would otherwise fail users' {@code -Xlint:all -Werror}. {@link
 * AnnoopProcessor} cannot: it looks at all classes, and so would claim every annotation.
 */
@SupportedAnnotationTypes({
  "dev.annoop.CacheFile",
  "dev.annoop.Column",
  "dev.annoop.CombineSmallFiles",
  "dev.annoop.Descending",
  "dev.annoop.InputRows",
  "dev.annoop.OutputRows",
  "dev.annoop.Row",
  "dev.annoop.SortValues",
  "dev.annoop.Configure",
  "dev.annoop.InputFiles",
  "dev.annoop.MapReduceJob",
  "dev.annoop.OutputDelimiter",
  "dev.annoop.Param",
  "dev.annoop.PartitionBy",
  "dev.annoop.SideOutput",
  "dev.annoop.Step",
  "dev.annoop.Workflow",
  "dev.annoop.TotalOrder",
  "dev.annoop.WholeFile",
  "dev.annoop.aggregate.*"
})
public final class AnnotationClaims extends AbstractProcessor {
  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  @SuppressWarnings("DoNotClaimAnnotations")
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    return true;
  }
}
