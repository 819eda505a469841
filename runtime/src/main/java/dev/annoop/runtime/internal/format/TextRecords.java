package dev.annoop.runtime.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.format.csv.DelimitedWriter;
import dev.annoop.runtime.internal.format.csv.Quoting;
import dev.annoop.runtime.internal.format.text.RowBuffer;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Writes keys and values as lines of text. */
public final class TextRecords {
  private static final byte[] NEWLINE = {'\n'};

  private TextRecords() {}

  /**
   * The bytes of {@code TextOutputFormat}. A row is its fields, each in quotes if it would
   * otherwise be cut wrongly.
   */
  public static <K, V> RecordWriter<K, V> plain(OutputStream out, String separator) {
    return new Lines<>(new RowBuffer(out), separator.getBytes(UTF_8));
  }

  /** The rows of {@code @OutputDelimiter}. */
  public static <K, V> RecordWriter<K, V> delimited(
      OutputStream out, OutputSpec spec, TaskAttemptContext task, List<String> header)
      throws IOException {
    return new DelimitedWriter<>(out, spec, task, header);
  }

  private static final class Lines<K, V> extends RecordWriter<K, V> {
    private final RowBuffer rows;
    private final byte[] separator;
    private final Quoting quoting;
    private final IdentityHashMap<DataType, FieldWriter[]> bound = new IdentityHashMap<>();

    /** What follows the key or the value that is being written. */
    private byte[] following = NEWLINE;

    Lines(RowBuffer rows, byte[] separator) {
      this.rows = rows;
      this.separator = separator;
      this.quoting = new Quoting(separator.length == 0 ? NEWLINE : separator, NEWLINE);
    }

    @Override
    public synchronized void write(K key, V value) throws IOException {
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

    private void append(Object value, byte[] end) throws IOException {
      DataType row =
          value instanceof Text || value instanceof LongWritable
              ? null
              : DataType.rowOrNull(value.getClass());
      if (row == null) {
        rows.appendText(value);
        rows.append(end);
      } else {
        following = end;
        row.write(value, bound.computeIfAbsent(row, unused -> row.bind(field -> cell(field, row))));
      }
    }

    private FieldWriter cell(DataType.Field field, DataType row) {
      boolean last = field.index == row.fields.size() - 1;
      return new FieldWriter() {
        @Override
        public void write(@Nullable Object value) {
          int start = rows.length;
          if (value != null) {
            rows.appendField(field.type, value);
          }
          if (quoting.isNeeded(rows.array, start, rows.length, last ? following : separator)) {
            Quoting.quote(rows, start);
          }
          rows.append(last ? following : separator);
        }
      };
    }

    @Override
    public synchronized void close(TaskAttemptContext closing) throws IOException {
      rows.close();
    }
  }
}
