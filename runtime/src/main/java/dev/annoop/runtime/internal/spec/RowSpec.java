package dev.annoop.runtime.internal.spec;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.fault.Refusal;
import java.io.Serializable;
import java.util.Locale;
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

  /** For a binary format, the class that reads and writes it. Null until the job is settled. */
  public final @Nullable Class<?> module;

  public RowSpec(RowFormat format, Class<?> type, String delimiter, boolean header) {
    this(format, type, delimiter, header, null);
  }

  private RowSpec(
      RowFormat format,
      Class<?> type,
      String delimiter,
      boolean header,
      @Nullable Class<?> module) {
    this.format = format;
    this.type = type;
    this.delimiter = delimiter;
    this.header = header;
    this.module = module;
  }

  public RowSpec settled(Configuration conf) throws Refusal {
    if (!RowRules.isBinary(format)) {
      return this;
    }
    Class<?> found = conf.getClassByNameOrNull(RowRules.moduleClass(format));
    if (found == null) {
      throw new Refusal(format + " needs " + RowRules.module(format) + " in the job's jar.");
    }
    return new RowSpec(format, type, delimiter, header, found);
  }

  /** The stated delimiter, or the format's own. */
  public String cellDelimiter() {
    return !delimiter.isEmpty() ? delimiter : format == RowFormat.TSV ? "\t" : ",";
  }

  public String suffix() {
    return "." + format.name().toLowerCase(Locale.ROOT);
  }
}
