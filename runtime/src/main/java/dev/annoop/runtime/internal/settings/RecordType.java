package dev.annoop.runtime.internal.settings;

import java.io.Serializable;

/** The class of some keys or values, and who turns them into bytes. */
public final class RecordType implements Serializable {
  private static final long serialVersionUID = 1L;

  public final Class<?> type;

  /** Whether it is a row or a plain type that no serialisation of Hadoop's or the user's takes. */
  public final boolean plain;

  /** The key and the value that pass from one step of a workflow to another. */
  public static final class Pair implements Serializable {
    private static final long serialVersionUID = 1L;

    public final RecordType key;
    public final RecordType value;

    public Pair(RecordType key, RecordType value) {
      this.key = key;
      this.value = value;
    }
  }

  public RecordType(Class<?> type, boolean plain) {
    this.type = type;
    this.plain = plain;
  }
}
