package dev.annoop.processor.types;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Ends the analysis of a job that needs a type which another processor may yet generate. */
public final class Unresolved extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unresolved(Object what) {
    super(what.toString(), null, false, false);
  }

  public static TypeMirror check(TypeMirror type) {
    if (type.getKind() == TypeKind.ERROR) {
      throw new Unresolved(type);
    }
    return type;
  }

  /** What to report if no later round resolves it. */
  public Finding at(TypeElement type) {
    return Problem.UNRESOLVED.at(
        Place.of(type), TypeFacts.shortName(type), String.valueOf(getMessage()));
  }
}
