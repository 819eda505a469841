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

/** Writes the bytes of {@code TextOutputFormat}, faster. */
public final class PlainTextFormat extends TextFileFormat<Object, Object> {
  private static final byte[] NEWLINE = {'\n'};

  @Override
  protected RecordWriter<Object, Object> writer(
      PartFiles files, OutputSpec spec, TaskAttemptContext task) throws IOException {
    byte[] separator = spec.delimiter.getBytes(UTF_8);
    RowBuffer rows = new RowBuffer(files.create());
    return new RecordWriter<Object, Object>() {
      @Override
      public synchronized void write(Object key, Object value) throws IOException {
        boolean hasKey = key != null && !(key instanceof NullWritable);
        boolean hasValue = value != null && !(value instanceof NullWritable);
        if (hasKey) {
          append(key);
        }
        if (hasKey && hasValue) {
          rows.append(separator);
        }
        if (hasValue) {
          append(value);
        }
        if (hasKey || hasValue) {
          rows.append(NEWLINE);
          rows.endRow();
        }
      }

      private void append(Object value) {
        Shape row =
            value instanceof Text || value instanceof LongWritable
                ? null
                : TextForms.row(value.getClass());
        if (row == null) {
          rows.appendText(value);
          return;
        }
        for (int i = 0; i < row.columns.size(); i++) {
          Object field = row.get(value, i);
          rows.append(separator, i == 0 ? 0 : separator.length);
          if (field != null) {
            rows.appendField(row.columns.get(i).shape, field);
          }
        }
      }

      @Override
      public synchronized void close(TaskAttemptContext closing) throws IOException {
        rows.close();
      }
    };
  }
}
