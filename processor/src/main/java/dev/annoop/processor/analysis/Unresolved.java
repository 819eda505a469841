package dev.annoop.processor.analysis;

import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Ends the analysis of a job that needs a type which another processor may yet generate. */
final class Unresolved extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unresolved(Object what) {
    super(what.toString(), null, false, false);
  }

  static TypeMirror check(TypeMirror type) {
    if (type.getKind() == TypeKind.ERROR) {
      throw new Unresolved(type);
    }
    return type;
  }
}
