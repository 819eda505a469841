package dev.annoop.runtime.internal.spi;

import java.io.IOException;

/** A record that cannot be decoded or parsed. Its reader can go on with the next. */
public final class MalformedRecord extends IOException {
  private static final long serialVersionUID = 1L;

  private final String column;
  private final String reason;

  public MalformedRecord(String reason) {
    this("", reason);
  }

  private MalformedRecord(String column, String reason) {
    super(column.isEmpty() ? reason : "column " + column + ": " + reason);
    this.column = column;
    this.reason = reason;
  }

  public boolean hasColumn() {
    return !column.isEmpty();
  }

  public MalformedRecord inColumn(String outer) {
    return new MalformedRecord(column.isEmpty() ? outer : outer + "." + column, reason);
  }
}
