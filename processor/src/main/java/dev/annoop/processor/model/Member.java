package dev.annoop.processor.model;

import static java.util.Objects.requireNonNull;

import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/**
 * An annotated field or method.
 *
 * @param direct whether the driver can name it; if not, it goes through a class in the member's
 *     package
 */
public record Member(Element element, boolean direct) {
  public String name() {
    return element.getSimpleName().toString();
  }

  public TypeElement declaringType() {
    return (TypeElement) requireNonNull(element.getEnclosingElement());
  }
}
