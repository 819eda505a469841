package dev.annoop.processor.types;

import dev.annoop.processor.diagnostics.Place;
import javax.lang.model.element.TypeElement;

/**
 * A class in one of a job's roles.
 *
 * @param place where to report what is wrong with it: the class, or what names it if it is from a
 *     jar
 */
public record Part(TypeElement type, Place place) {
  @Override
  public String toString() {
    return TypeFacts.shortName(type);
  }
}
