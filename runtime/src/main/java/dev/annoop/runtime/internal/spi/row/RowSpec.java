package dev.annoop.runtime.internal.spi.row;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.settings.Copyable;
import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How rows stand in the files of one input or output. Each {@code with} method gives a copy. */
public final class RowSpec extends Copyable<RowSpec> implements Serializable {
  private static final long serialVersionUID = 1L;

  public final RowFormat format;
  public Class<?> type;

  /** Empty unless the user has stated one. */
  public String delimiter = "";

  public boolean header = true;
  public @Nullable Dialect dialect;
  public @Nullable String nulls;
  public boolean spreadsheet;

  private boolean headerStated;
  public String charset = "UTF-8";

  /** {@code Integer.MAX_VALUE} unless the user has stated one. */
  public int maxLineLength = Integer.MAX_VALUE;

  public RowSpec(RowFormat format, Class<?> type) {
    this.format = format;
    this.type = type;
  }

  public RowSpec(RowFormat format, Class<?> type, String delimiter, boolean header) {
    this(format, type);
    this.delimiter = delimiter;
    this.header = header;
    this.headerStated = true;
  }

  public RowSpec withDialect(Dialect stated) {
    RowSpec copy = copy();
    copy.dialect = stated;
    copy.header = headerStated ? header : RowRules.hasHeaderByDefault(Optional.of(stated));
    return copy;
  }

  public RowSpec withNulls(String marker) {
    RowSpec copy = copy();
    copy.nulls = marker;
    return copy;
  }

  public RowSpec withText(String charsetName, int longestLine) {
    RowSpec copy = copy();
    copy.charset = charsetName;
    copy.maxLineLength = longestLine;
    return copy;
  }

  public RowSpec withType(Class<?> row) {
    RowSpec copy = copy();
    copy.type = row;
    return copy;
  }

  public RowSpec withSpreadsheet(boolean on) {
    RowSpec copy = copy();
    copy.spreadsheet = on;
    return copy;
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
    return nulls != null ? nulls : dialect == Dialect.COPY || dialect == Dialect.HIVE ? "\\N" : "";
  }

  public String suffix() {
    return "." + format.name().toLowerCase(Locale.ROOT);
  }
}
