package dev.annoop.processor.types;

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
}
