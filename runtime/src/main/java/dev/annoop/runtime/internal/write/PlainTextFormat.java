package dev.annoop.runtime.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spec.OutputSpec;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Writes the bytes of {@code TextOutputFormat}, faster. */
public final class PlainTextFormat extends TextFileFormat<Object, Object> {
  private static final byte[] NEWLINE = {'\n'};

  @Override
  protected RecordWriter<Object, Object> writerTo(
      OutputStream out, OutputSpec spec, TaskAttemptContext task) {
    byte[] separator = spec.delimiter.getBytes(UTF_8);
    RowBuffer rows = new RowBuffer(out);
    return new RecordWriter<Object, Object>() {
      @Override
      public synchronized void write(Object key, Object value) throws IOException {
        boolean hasKey = key != null && !(key instanceof NullWritable);
        boolean hasValue = value != null && !(value instanceof NullWritable);
        if (hasKey) {
          rows.appendText(key);
        }
        if (hasKey && hasValue) {
          rows.append(separator);
        }
        if (hasValue) {
          rows.appendText(value);
        }
        if (hasKey || hasValue) {
          rows.append(NEWLINE);
          rows.endRow();
        }
      }

      @Override
      public synchronized void close(TaskAttemptContext closing) throws IOException {
        rows.close();
      }
    };
  }
}
