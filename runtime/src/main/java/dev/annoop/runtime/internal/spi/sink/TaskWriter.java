package dev.annoop.runtime.internal.spi.sink;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowView;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Writes the rows of one attempt of a task. Another attempt may write the same rows. A row may be a
 * {@link RowView}.
 */
public interface TaskWriter extends RowWriter {
  /** Made on the client, and sent to each task. */
  interface Factory extends Serializable {
    /** Starts one attempt, which may use so much of the heap. */
    TaskWriter open(DataType row, Heap heap, TaskAttemptContext task) throws IOException;
  }

  /**
   * Ends the writing, and returns the fragment. Only an attempt that fails is closed in place of
   * this.
   */
  byte[] finish() throws IOException;
}
