package dev.annoop.runtime.internal.spec;

import java.io.Serializable;

/** How much a job reads. */
public final class InputSize implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Negative if some of them are archives, whose members count. */
  public final long files;

  public final long bytes;

  public InputSize(long files, long bytes) {
    this.files = files;
    this.bytes = bytes;
  }
}
