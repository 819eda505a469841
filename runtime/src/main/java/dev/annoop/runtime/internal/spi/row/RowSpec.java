package dev.annoop.runtime.internal.spi.row;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How rows stand in the files of one input or output. Each {@code with} method gives a copy. */
public final class RowSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  public final RowFormat format;
  public final Class<?> type;

  /** Empty unless the user has stated one. */
  public final String delimiter;

  public final boolean header;
  private final boolean headerStated;
  public final @Nullable Dialect dialect;
  public final @Nullable String nulls;
  public final boolean spreadsheet;
  public final String charset;

  /** {@code Integer.MAX_VALUE} unless the user has stated one. */
  public final int maxLineLength;

  public RowSpec(RowFormat format, Class<?> type) {
    this(format, type, "", true, false, null, null, false, "UTF-8", Integer.MAX_VALUE);
  }

  public RowSpec(RowFormat format, Class<?> type, String delimiter, boolean header) {
    this(format, type, delimiter, header, true, null, null, false, "UTF-8", Integer.MAX_VALUE);
  }

  private RowSpec(
      RowFormat format,
      Class<?> type,
      String delimiter,
      boolean header,
      boolean headerStated,
      @Nullable Dialect dialect,
      @Nullable String nulls,
      boolean spreadsheet,
      String charset,
      int maxLineLength) {
    this.format = format;
    this.type = type;
    this.delimiter = delimiter;
    this.header = header;
    this.headerStated = headerStated;
    this.dialect = dialect;
    this.nulls = nulls;
    this.spreadsheet = spreadsheet;
    this.charset = charset;
    this.maxLineLength = maxLineLength;
  }

  public RowSpec withDialect(Dialect dialect) {
    boolean headed = headerStated ? header : RowRules.hasHeaderByDefault(Optional.of(dialect));
    return new RowSpec(
        format,
        type,
        delimiter,
        headed,
        headerStated,
        dialect,
        nulls,
        spreadsheet,
        charset,
        maxLineLength);
  }

  public RowSpec withDelimiter(String delimiter) {
    return new RowSpec(
        format,
        type,
        delimiter,
        header,
        headerStated,
        dialect,
        nulls,
        spreadsheet,
        charset,
        maxLineLength);
  }

  public RowSpec withNulls(String nulls) {
    return new RowSpec(
        format,
        type,
        delimiter,
        header,
        headerStated,
        dialect,
        nulls,
        spreadsheet,
        charset,
        maxLineLength);
  }

  public RowSpec withText(String charset, int maxLineLength) {
    return new RowSpec(
        format,
        type,
        delimiter,
        header,
        headerStated,
        dialect,
        nulls,
        spreadsheet,
        charset,
        maxLineLength);
  }

  public RowSpec withType(Class<?> type) {
    return new RowSpec(
        format,
        type,
        delimiter,
        header,
        headerStated,
        dialect,
        nulls,
        spreadsheet,
        charset,
        maxLineLength);
  }

  public RowSpec withSpreadsheet(boolean spreadsheet) {
    return new RowSpec(
        format,
        type,
        delimiter,
        header,
        headerStated,
        dialect,
        nulls,
        spreadsheet,
        charset,
        maxLineLength);
  }

  /** Whether the format compresses its own blocks, and so its files are not compressed whole. */
  public boolean isBinary() {
    return RowRules.isBinary(format);
  }

  public String cellDelimiter() {
    return RowRules.cellDelimiter(delimiter, format, Optional.ofNullable(dialect));
  }

  /** Whether a cell can be in quotes. */
  public boolean quotes() {
    return dialect == null || dialect == Dialect.RFC4180 || dialect == Dialect.SPARK;
  }

  /** The unquoted cell that stands for null. */
  public String nullMarker() {
    if (nulls != null) {
      return nulls;
    }
    return dialect == Dialect.COPY || dialect == Dialect.HIVE ? "\\N" : "";
  }

  public String suffix() {
    return "." + format.name().toLowerCase(Locale.ROOT);
  }
}
