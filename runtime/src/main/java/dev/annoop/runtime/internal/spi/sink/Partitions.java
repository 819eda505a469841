package dev.annoop.runtime.internal.spi.sink;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import java.io.IOException;

/** How one task's rows fall into partitions, and how a partition's rows are written. */
public interface Partitions {

  /** A text that is equal for the rows of one partition. */
  String idOf(Object row) throws IOException;

  /** Starts the writer of this row's partition. It does not write the row. */
  RowWriter open(Object row, Heap heap) throws IOException;
}
