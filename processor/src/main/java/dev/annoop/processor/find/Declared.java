package dev.annoop.processor.find;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.diagnostics.Place;
import javax.lang.model.element.TypeElement;

/** A job or a workflow, as far as its names go. */
public interface Declared {
  /** The class that makes it. */
  TypeElement origin();

  ClassName driver();

  /** On the command line. */
  String name();

  Place place();
}
