package dev.annoop.processor.find;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.diagnostics.Place;
import javax.lang.model.element.TypeElement;

/** The names and the place of a job or a workflow that has been found. */
public interface Declared {
  /** The class that declares it. */
  TypeElement origin();

  ClassName driver();

  /** The name on the command line. */
  String name();

  Place place();
}
