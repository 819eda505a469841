package dev.annoop.runtime.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.OutputSpec;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Writes the bytes of {@code TextOutputFormat}, faster. A row is its fields, each in quotes if it
 * would otherwise be cut wrongly.
 */
public final class PlainTextFormat extends TextFileFormat<Object, Object> {
  private static final byte[] NEWLINE = {'\n'};

  @Override
  protected RecordWriter<Object, Object> writer(
      PartFiles files, OutputSpec spec, TaskAttemptContext task) throws IOException {
    return new Lines(new RowBuffer(files.create()), spec.delimiter.getBytes(UTF_8));
  }

  private static final class Lines extends RecordWriter<Object, Object> {
    private final RowBuffer rows;
    private final byte[] separator;
    private final Quoting quoting;

    Lines(RowBuffer rows, byte[] separator) {
      this.rows = rows;
      this.separator = separator;
      this.quoting = new Quoting(separator.length == 0 ? NEWLINE : separator, NEWLINE);
    }

    @Override
    public synchronized void write(Object key, Object value) throws IOException {
      boolean hasKey = key != null && !(key instanceof NullWritable);
      boolean hasValue = value != null && !(value instanceof NullWritable);
      int whole = rows.length;
      try {
        if (hasKey) {
          append(key, hasValue ? separator : NEWLINE);
        }
        if (hasValue) {
          append(value, NEWLINE);
        }
        whole = rows.length;
      } finally {
        // The caller may catch an exception and go on.
        rows.length = whole;
      }
      rows.endRow();
    }

    private void append(Object value, byte[] following) {
      Shape row =
          value instanceof Text || value instanceof LongWritable
              ? null
              : TextForms.row(value.getClass());
      if (row == null) {
        rows.appendText(value);
        rows.append(following);
        return;
      }
      for (int i = 0; i < row.columns.size(); i++) {
        byte[] next = i + 1 < row.columns.size() ? separator : following;
        Object field = row.get(value, i);
        int start = rows.length;
        if (field != null) {
          rows.appendField(row.columns.get(i).shape, field);
        }
        if (quoting.isNeeded(rows.array, start, rows.length, next)) {
          Quoting.quote(rows, start);
        }
        rows.append(next);
      }
    }

    @Override
    public synchronized void close(TaskAttemptContext closing) throws IOException {
      rows.close();
    }
  }
}
