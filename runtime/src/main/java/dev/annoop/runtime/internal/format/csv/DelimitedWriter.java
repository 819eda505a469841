package dev.annoop.runtime.internal.format.csv;

import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Writes each key and value as one delimited row. */
public final class DelimitedWriter<K, V> extends RecordWriter<K, V> {
  private final DelimitedRows rows;
  private final TaskAttemptContext task;
  private final boolean hasKey;
  private final boolean hasValue;
  private final int headerWidth;

  public DelimitedWriter(
      OutputStream out, OutputSpec spec, TaskAttemptContext task, List<String> header)
      throws IOException {
    this.rows = new DelimitedRows(out, spec, header, null);
    this.task = task;
    this.hasKey = task.getOutputKeyClass() != NullWritable.class;
    this.hasValue = task.getOutputValueClass() != NullWritable.class;
    this.headerWidth = header.size();
  }

  @Override
  public synchronized void write(K key, V value) throws IOException {
    boolean complete = false;
    rows.startRow();
    try {
      // A mapper's MultipleOutputs writes other types than the job declares; they are not dropped.
      if (hasKey || !isNull(key)) {
        rows.add(key);
      }
      if (hasValue || !isNull(value)) {
        rows.add(value);
      }
      if (headerWidth > 0 && rows.fields != headerWidth) {
        throw new IOException(
            "a row has "
                + Sizes.count(rows.fields, "field")
                + ", but the header of @OutputDelimiter has "
                + headerWidth);
      }
      complete = true;
    } finally {
      // The caller may catch the exception and go on.
      if (!complete) {
        rows.dropRow();
      }
    }
    if (hasKey || hasValue || rows.fields > 0) {
      rows.endRow();
    }
  }

  private static boolean isNull(@Nullable Object value) {
    return value == null || value instanceof NullWritable;
  }

  @Override
  public synchronized void close(TaskAttemptContext closing) throws IOException {
    rows.close();
    // A context made outside a task has no counters.
    Counter counter =
        rows.quoted > 0 ? task.getCounter(CounterNames.GROUP, CounterNames.QUOTED_FIELDS) : null;
    if (counter != null) {
      counter.increment(rows.quoted);
    }
  }
}
