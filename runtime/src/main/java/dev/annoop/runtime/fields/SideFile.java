package dev.annoop.runtime.fields;

import static java.util.Objects.requireNonNull;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.settings.OptionSpec.SideKind;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The form in which a field gets a side file. Text follows the job's charset, and may have a byte
 * order mark, any line ends and a compression suffix. Collections are read-only and in file order.
 *
 * @param <T> the field's type
 */
@SuppressWarnings("UnusedTypeParameter")
public final class SideFile<T> {
  /** Where the task's copy is. */
  public static final SideFile<Path> PATH = new SideFile<>(SideKind.PATH);

  /** Where the task's copy is. */
  public static final SideFile<File> FILE = new SideFile<>(SideKind.FILE);

  /** The folder that an archive was unpacked to. */
  public static final SideFile<Path> ARCHIVE_PATH = new SideFile<>(SideKind.ARCHIVE_PATH);

  /** The folder that an archive was unpacked to. */
  public static final SideFile<File> ARCHIVE_FILE = new SideFile<>(SideKind.ARCHIVE_FILE);

  /** The bytes as they are stored. */
  public static final SideFile<byte[]> BYTES = new SideFile<>(SideKind.BYTES);

  /** The text, with each line end as LF. */
  public static final SideFile<String> STRING = new SideFile<>(SideKind.STRING);

  /** The lines that are not blank. */
  public static final SideFile<List<String>> LIST = new SideFile<>(SideKind.LIST);

  /** The distinct lines that are not blank, without trailing white space. */
  public static final SideFile<Set<String>> SET = new SideFile<>(SideKind.SET);

  /** Each line's text before its first tab, mapped to the text after. */
  public static final SideFile<Map<String, String>> MAP = new SideFile<>(SideKind.MAP);

  /** The text, parsed as a properties file. */
  public static final SideFile<Properties> PROPERTIES = new SideFile<>(SideKind.PROPERTIES);

  final SideKind kind;

  final @Nullable RowSpec rows;
  final String key;

  private SideFile(SideKind kind) {
    this(kind, null, "");
  }

  private SideFile(SideKind kind, @Nullable RowSpec rows, String key) {
    this.kind = kind;
    this.rows = rows;
    this.key = key;
  }

  /** The rows of a file in this format. */
  public static <R> SideFile<List<R>> rows(RowFormat format, Class<R> row) {
    return new SideFile<>(SideKind.ROWS, new RowSpec(format, row), "");
  }

  /** The rows of a file in this format, by the value of one of their fields. */
  public static <K, R> SideFile<Map<K, R>> rowsBy(
      RowFormat format, Class<R> row, String field, Class<K> fieldType) {
    return new SideFile<>(SideKind.ROWS, new RowSpec(format, row), field);
  }

  /** The same rows, in a stated dialect of delimited text. */
  public SideFile<T> dialect(Dialect dialect) {
    return new SideFile<>(
        kind, requireNonNull(rows, "Only rows have a dialect.").withDialect(dialect), key);
  }

  /** The same rows, with this text for null. */
  public SideFile<T> nulls(String marker) {
    return new SideFile<>(
        kind, requireNonNull(rows, "Only rows have nulls.").withNulls(marker), key);
  }
}
