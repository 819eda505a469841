package dev.annoop.runtime.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.task.Counts;
import dev.annoop.runtime.internal.text.Sizes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as rows. A field goes straight into the buffer, and is quoted there if need be.
 */
public final class DelimitedWriter<K, V> extends RecordWriter<K, V> {
  private final RowBuffer rows;
  private final TaskAttemptContext task;
  private final byte[] delimiter;
  private final byte[] lineEnd;
  private final @Nullable Quoting quoting;
  private final boolean hasKey;
  private final boolean hasValue;
  private final int headerWidth;
  private int fields;
  private int fieldStart;
  private long quoted;

  public DelimitedWriter(
      OutputStream out, OutputSpec spec, TaskAttemptContext task, List<String> header)
      throws IOException {
    this.rows = new RowBuffer(out);
    this.task = task;
    this.delimiter = spec.delimiter.getBytes(UTF_8);
    this.lineEnd = spec.lineEnd.getBytes(UTF_8);
    this.quoting = spec.quote ? new Quoting(delimiter, lineEnd) : null;
    this.hasKey = task.getOutputKeyClass() != NullWritable.class;
    this.hasValue = task.getOutputValueClass() != NullWritable.class;
    this.headerWidth = header.size();
    if (headerWidth > 0) {
      add(header);
      endRow();
    }
  }

  @Override
  public synchronized void write(K key, V value) throws IOException {
    int rowStart = rows.length;
    boolean complete = false;
    fields = 0;
    try {
      // A mapper's MultipleOutputs writes other types than the job declares; they are not dropped.
      if (hasKey || !isNull(key)) {
        add(key);
      }
      if (hasValue || !isNull(value)) {
        add(value);
      }
      if (headerWidth > 0 && fields != headerWidth) {
        throw new IOException(
            "a row has "
                + Sizes.count(fields, "field")
                + ", but the header of @OutputDelimiter has "
                + headerWidth);
      }
      complete = true;
    } finally {
      // The caller may catch the exception and go on.
      rows.length = complete ? rows.length : rowStart;
    }
    if (hasKey || hasValue || fields > 0) {
      endRow();
    }
  }

  private static boolean isNull(@Nullable Object value) {
    return value == null || value instanceof NullWritable;
  }

  private void add(@Nullable Object value) {
    // Classes first: failing an interface test is slow, and these are most of all fields.
    if (value instanceof Text || value instanceof LongWritable || value instanceof IntWritable) {
      startField();
      rows.appendText(value);
    } else if (value instanceof ArrayWritable) {
      Writable[] elements = ((ArrayWritable) value).get();
      add(elements == null ? null : Arrays.asList(elements));
    } else if (value instanceof Iterable && !(value instanceof java.nio.file.Path)) {
      ((Iterable<?>) value).forEach(this::add);
    } else {
      startField();
      if (value instanceof BytesWritable) {
        rows.append(((BytesWritable) value).getBytes(), ((BytesWritable) value).getLength());
      } else if (value instanceof byte[]) {
        rows.append((byte[]) value);
      } else if (value != null && !(value instanceof NullWritable)) {
        rows.appendText(value);
      }
    }
  }

  private void startField() {
    if (fields > 0) {
      endField(delimiter, false);
    }
    fields++;
    fieldStart = rows.length;
  }

  private void endRow() throws IOException {
    if (fields == 0) {
      rows.append(lineEnd);
    } else {
      // Readers skip a blank line, so a lone empty field must show.
      endField(lineEnd, fields == 1 && rows.length == fieldStart);
    }
    rows.endRow();
  }

  private void endField(byte[] following, boolean invisible) {
    if (quoting != null
        && (invisible
            || quoting.isNeeded(rows.bytes, fieldStart, rows.length, following)
            || quoting.extendsMark(
                fields == 1 ? lineEnd : delimiter,
                rows.bytes,
                fieldStart,
                rows.length,
                following))) {
      Quoting.quote(rows, fieldStart);
      quoted++;
    }
    rows.append(following);
  }

  @Override
  public synchronized void close(TaskAttemptContext closing) throws IOException {
    rows.close();
    // A context made outside a task has no counters.
    Counter counter = quoted > 0 ? task.getCounter(Counts.GROUP, Counts.QUOTED_FIELDS) : null;
    if (counter != null) {
      counter.increment(quoted);
    }
  }
}
