package dev.annoop.runtime.internal.spi.source;

import java.util.function.LongPredicate;

/** A reader that knows each row's index in its file, from 0. A table deletes rows by those. */
public interface NumberedRows extends RowReader {

  /** The index of the row that was last given. */
  long rowIndex();

  /** Passes over these rows, bad or not. It is called before any is read. */
  void leaveOut(LongPredicate indexes);
}
