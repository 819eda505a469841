package dev.annoop.processor.diagnostics;

import javax.annotation.processing.Messager;
import javax.tools.Diagnostic;

/** One compile error, not yet reported. */
public record Finding(Place place, String message) {
  public void report(Messager messager) {
    messager.printMessage(
        Diagnostic.Kind.ERROR, message, place.element(), place.annotation(), place.value());
  }
}
