package dev.annoop.runtime.internal.spi.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.RowFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a file's format from its name, or from its first bytes. */
public final class FormatDetection {
  /** How many of a file's first bytes {@link #binaryBy} needs. */
  public static final int MARK_LENGTH = 8;

  private static final Pattern TEXT_SUFFIX =
      Pattern.compile("(?i).*\\.(?:(csv|tsv)|jsonl?|ndjson)(\\..*)?");
  private static final Pattern BINARY_SUFFIX =
      Pattern.compile("(?i).*\\.(parquet|parq|pq|avro|orc|seq)");

  private FormatDetection() {}

  /** The binary format that a file's first bytes show, or null. */
  public static @Nullable RowFormat binaryBy(byte[] start) {
    String mark = new String(start, ISO_8859_1);
    if (mark.startsWith("PAR1")) {
      return RowFormat.PARQUET;
    }
    if (mark.startsWith("Obj\1")) {
      return RowFormat.AVRO;
    }
    // A line of text may start with ORC too, but has no control character after it.
    return mark.matches("(?s)ORC.*[\\x00-\\x08\\x0E-\\x1F].*") ? RowFormat.ORC : null;
  }

  /**
   * The format of text that a file's name shows, or null. Its suffix may have others after it, as
   * in {@code a.csv.1.gz}. Of several formats the last counts, so {@code a.csv.parquet} is no text.
   */
  public static @Nullable RowFormat textBy(String name) {
    Matcher suffix = TEXT_SUFFIX.matcher(name);
    if (!suffix.matches() || hasBinarySuffix(name)) {
      return null;
    }
    return suffix.group(1) == null
        ? RowFormat.JSON
        : RowFormat.valueOf(suffix.group(1).toUpperCase(Locale.ROOT));
  }

  /** Whether a name ends as those of Parquet, Avro, ORC and SequenceFiles do. */
  public static boolean hasBinarySuffix(String name) {
    return BINARY_SUFFIX.matcher(name).matches();
  }

  /** Whether a file with these first bytes is one of Hadoop's, of any version. */
  public static boolean isSequenceFile(byte[] start) {
    return new String(start, ISO_8859_1).matches("(?s)SEQ[\1-\6].*");
  }
}
