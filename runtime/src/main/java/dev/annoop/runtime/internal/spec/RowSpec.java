package dev.annoop.runtime.internal.spec;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.fault.Refusal;
import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** How rows stand in the files of one input or output. */
public final class RowSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  public final RowFormat format;
  public final Class<?> type;

  /** Empty unless the user has stated one. */
  public final String delimiter;

  public final boolean header;
  public final @Nullable Dialect dialect;
  public final @Nullable String nulls;

  /** For a binary format, the class that reads and writes it. Null until the job is settled. */
  public final @Nullable Class<?> module;

  private final @Nullable Boolean statedHeader;

  public RowSpec(RowFormat format, Class<?> type) {
    this(format, type, "", null, null, null, null);
  }

  public RowSpec(RowFormat format, Class<?> type, String delimiter, boolean header) {
    this(format, type, delimiter, header, null, null, null);
  }

  private RowSpec(
      RowFormat format,
      Class<?> type,
      String delimiter,
      @Nullable Boolean header,
      @Nullable Dialect dialect,
      @Nullable String nulls,
      @Nullable Class<?> module) {
    this.format = format;
    this.type = type;
    this.delimiter = delimiter;
    this.statedHeader = header;
    this.header =
        header != null ? header : RowRules.hasHeaderByDefault(Optional.ofNullable(dialect));
    this.dialect = dialect;
    this.nulls = nulls;
    this.module = module;
  }

  public RowSpec withDialect(Dialect stated) {
    return new RowSpec(format, type, delimiter, statedHeader, stated, nulls, module);
  }

  public RowSpec withNulls(String marker) {
    return new RowSpec(format, type, delimiter, statedHeader, dialect, marker, module);
  }

  public RowSpec withType(Class<?> row) {
    return new RowSpec(format, row, delimiter, statedHeader, dialect, nulls, module);
  }

  /** Refuses a layout that could not be read back, and a format whose module is missing. */
  public RowSpec settled(Configuration conf) throws Refusal {
    Optional<String> fault =
        RowRules.layoutFault(
            cellDelimiter(), Optional.ofNullable(dialect), Optional.ofNullable(nulls));
    if (fault.isPresent()) {
      throw new Refusal("The " + fault.get() + ".");
    }
    if (!RowRules.isBinary(format)) {
      return this;
    }
    Class<?> found = conf.getClassByNameOrNull(RowRules.moduleClass(format));
    if (found == null) {
      throw new Refusal(format + " needs " + RowRules.module(format) + " in the job's jar.");
    }
    return new RowSpec(format, type, delimiter, statedHeader, dialect, nulls, found);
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
