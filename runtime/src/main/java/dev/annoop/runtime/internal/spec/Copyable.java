package dev.annoop.runtime.internal.spec;

import dev.annoop.runtime.internal.hadoop.Classes;

/** A builder that can be copied, so that settling a run leaves the driver's own as it was. */
abstract class Copyable<B> implements Cloneable {
  public final B copy() {
    try {
      return Classes.<B>erased(clone());
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
