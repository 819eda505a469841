package dev.annoop.processor.diagnostics;

import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Where the compiler is to point: a declaration, an annotation on it, or one of its attributes. */
public record Place(
    Element element, @Nullable AnnotationMirror annotation, @Nullable AnnotationValue value) {
  public static Place of(Element element) {
    return new Place(element, null, null);
  }
}
