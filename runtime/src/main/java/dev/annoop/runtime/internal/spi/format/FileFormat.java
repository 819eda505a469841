package dev.annoop.runtime.internal.spi.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.TextFormat;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes rows in one kind of file. The text formats are built in, and {@link
 * ServiceLoader} finds the others in modules of their own.
 */
public interface FileFormat {
  /** How many of a file's first bytes {@link #binaryBy} needs. */
  int MARK_LENGTH = 8;

  Pattern TEXT_SUFFIX = Pattern.compile("(?i).*\\.(?:(csv|tsv)|jsonl?|ndjson)(\\..*)?");
  Pattern BINARY_SUFFIX = Pattern.compile("(?i).*\\.(parquet|parq|pq|avro|orc|seq)");

  /** A file that compaction has opened. */
  interface Mergeable {
    /** Equal for the files that can become one. */
    String kind();

    /** Starts a file of this kind. */
    Merger startMerge(OutputStream out) throws IOException;

    /** How many records it has, or for text how many bytes after its {@link #header}. */
    long size() throws IOException;

    /** For text, how many bytes stand before the first record. */
    default long header() {
      return -1;
    }
  }

  /** One file that others of its kind are added to. Closing it closes its stream. */
  interface Merger extends Closeable {
    /** Returns the file's {@link Mergeable#size}. */
    long add(Mergeable file) throws IOException;
  }

  /** Opens the pieces of one task, one after another. */
  interface Opener {
    /** Null for an empty file. */
    @Nullable RowReader open(Piece piece) throws IOException;
  }

  static FileFormat of(RowFormat name, Configuration conf) throws Refusal {
    if (!RowRules.isBinary(name)) {
      return new TextFormat(name);
    }
    for (FileFormat format : ServiceLoader.load(FileFormat.class, conf.getClassLoader())) {
      if (format.name() == name) {
        if (format instanceof Configurable) {
          ((Configurable) format).setConf(conf);
        }
        return format;
      }
    }
    throw new Refusal(
        name + " needs " + RowRules.module(name) + " in the job's jar, with its services merged.");
  }

  /**
   * The binary format that a file's first bytes show, or null. ORC's mark alone could start a line
   * of text.
   */
  static @Nullable RowFormat binaryBy(byte[] start) {
    String mark = new String(start, ISO_8859_1);
    return mark.startsWith("PAR1")
        ? RowFormat.PARQUET
        : mark.startsWith("Obj\1")
            ? RowFormat.AVRO
            : mark.matches("(?s)ORC.*[\\x00-\\x08\\x0E-\\x1F].*") ? RowFormat.ORC : null;
  }

  /**
   * The format of text that a file's name shows, or null. Its suffix may have others after it, as
   * in {@code a.csv.1.gz}. Of several formats the last counts, so {@code a.csv.parquet} is no text.
   */
  static @Nullable RowFormat textBy(String name) {
    Matcher suffix = TEXT_SUFFIX.matcher(name);
    if (!suffix.matches() || hasBinarySuffix(name)) {
      return null;
    }
    return suffix.group(1) == null
        ? RowFormat.JSON
        : RowFormat.valueOf(suffix.group(1).toUpperCase(Locale.ROOT));
  }

  /** Whether a name ends as those of Parquet, Avro, ORC and SequenceFiles do. */
  static boolean hasBinarySuffix(String name) {
    return BINARY_SUFFIX.matcher(name).matches();
  }

  /** Whether a file with these first bytes is one of Hadoop's, of any version. */
  static boolean isSequenceFile(byte[] start) {
    return new String(start, ISO_8859_1).matches("(?s)SEQ[\1-\6].*");
  }

  /** Shortens a Hadoop codec's class name to one such as {@code gzip} or {@code none}. */
  static String codecName(String codecClass) {
    return codecClass.isEmpty()
        ? "none"
        : codecClass.replaceAll(".*\\.|Codec$", "").toLowerCase(Locale.ROOT);
  }

  RowFormat name();

  Splitting splitting();

  Opener opener(RowSpec spec, RowBuilder rows, PieceBytes bytes, Heap heap) throws IOException;

  /**
   * A schema that reads all that a file holds. Delimited cells are text, and a JSON object is one
   * {@code rest} field. A column that no field can hold has the class {@code Void}. One that the
   * file's own types call a plain number has the pattern {@code epoch-micros} or {@code interval},
   * which is not for reading. Sets the delimiter that it finds in the source's settings.
   */
  List<RowField> columns(RowSpec spec, Piece file, PieceBytes bytes) throws IOException;

  /** A list or a map of what a field holds, under that field's name. */
  static RowField within(Class<?> collection, RowField element) {
    List<Class<?>> classes = new ArrayList<>(element.classes);
    classes.add(0, collection);
    return RowCodec.field(element.javaName, classes.toArray(new Class<?>[0]))
        .precision(element.precision())
        .scale(element.scale())
        .pattern(element.pattern())
        .inner(element.inner());
  }

  /** Compares the columns of a table's file with those that would be written for a row. */
  Fit fit(Piece file, PieceBytes bytes, RowSpec spec, DataType row) throws IOException;

  /**
   * For a job that appends to this file's table. Where the format can store a type in several ways,
   * it notes the file's way in the job's configuration, for the job's writers.
   */
  default void storeLike(Piece file, PieceBytes bytes, Configuration job) throws IOException {}

  /**
   * Null for a file that must be left as it is. Text is not merged as rows, so its formats have
   * none.
   */
  default @Nullable Mergeable mergeable(StoredFile file) throws IOException {
    return null;
  }

  /** Refuses a codec that a format which compresses its own blocks does not have. */
  default void checkCodec(String name) throws Refusal {}

  /** Takes the {@link #codecName} for the blocks, or null for the format's usual one. */
  RowWriter writer(OutputStream out, RowSpec spec, DataType row, @Nullable String codec, Heap heap)
      throws IOException;
}
