package dev.annoop.runtime.internal.settings;

import dev.annoop.runtime.internal.spi.Classes;

/** A builder that can be copied, so that resolving a run leaves the driver's own as it was. */
public abstract class Copyable<B> implements Cloneable {
  public final B copy() {
    try {
      return Classes.<B>erased(clone());
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
