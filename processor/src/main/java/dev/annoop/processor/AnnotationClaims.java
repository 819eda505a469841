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
@SupportedAnnotationTypes("dev.annoop.*")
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
