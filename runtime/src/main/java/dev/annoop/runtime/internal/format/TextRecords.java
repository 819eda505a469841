package dev.annoop.runtime.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.format.csv.DelimitedWriter;
import dev.annoop.runtime.internal.format.csv.Quoting;
import dev.annoop.runtime.internal.format.text.RowBuffer;
import dev.annoop.runtime.internal.input.codec.Codec;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Writes keys and values as lines of text, and opens files of lines for compaction. */
public final class TextRecords {
  private static final byte[] NEWLINE = {'\n'};

  /** Compaction reads a longer file twice. */
  private static final long MOST_HELD = 64 * Sizes.MB;

  private static final ClassValue<Boolean> HAS_TEXT =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Classes.overrides(type, "toString");
        }
      };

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

  /**
   * Opens a file of lines for compaction, or returns null if it must be left as it is.
   *
   * @param firstWord the file's first four bytes, which show the form of its codec
   * @param spec null for lines that are no rows
   * @param quoted whether the file's name says that its quotes are not mere text
   * @param buffer holds the file's bytes, so the file must be added before the buffer serves
   *     another
   */
  public static @Nullable Mergeable mergeable(
      StoredFile file,
      @Nullable Codec codec,
      int firstWord,
      @Nullable RowSpec spec,
      boolean quoted,
      Bytes buffer)
      throws IOException {
    return TextMerge.of(
        new MergeableText(file, codec, buffer, (int) Math.min(MOST_HELD, file.largestBlock() / 4)),
        firstWord,
        spec,
        quoted);
  }

  /** How many bytes of lines a merged file has after its header. */
  public static long sizeAfter(int header, StoredFile file, @Nullable Codec codec)
      throws IOException {
    MergeableText text = new MergeableText(file, codec, new Bytes(), 0);
    return text.length < header ? -1 : text.copyTo(new IOUtils.NullOutputStream(), header);
  }

  /** Why values of this class cannot be written as text. */
  public static Optional<String> fault(Class<?> type) {
    DataType row = DataType.rowOrNull(type);
    if (row != null) {
      return row.faultAsText("Text");
    }
    return HAS_TEXT.get(type)
        ? Optional.empty()
        : Optional.of(
            type.getTypeName()
                + " has no toString(), so the output would hold text such as Foo@1b6d3586. Add one,"
                + " or use another output format.");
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
