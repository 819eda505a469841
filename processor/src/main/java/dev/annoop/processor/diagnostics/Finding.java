package dev.annoop.processor.diagnostics;

import javax.annotation.processing.Messager;
import javax.tools.Diagnostic;

/** One compile error, not yet reported. */
public record Finding(Place place, String message) {
  public void report(Messager messager) {
    if (place.annotation() == null) {
      messager.printMessage(Diagnostic.Kind.ERROR, message, place.element());
    } else if (place.value() == null) {
      messager.printMessage(Diagnostic.Kind.ERROR, message, place.element(), place.annotation());
    } else {
      messager.printMessage(
          Diagnostic.Kind.ERROR, message, place.element(), place.annotation(), place.value());
    }
  }
}
