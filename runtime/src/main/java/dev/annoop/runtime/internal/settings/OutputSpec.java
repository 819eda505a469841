package dev.annoop.runtime.internal.settings;

import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.jspecify.annotations.Nullable;

/** One output: its records, and how they become bytes. Only the client sets it. */
public final class OutputSpec extends Copyable<OutputSpec> implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A side output's; "" for the main one. */
  public String name = "";

  /** The fields of the rows that name their folders. */
  public List<String> partitionBy = Collections.emptyList();

  /** Set if only a later step reads it. */
  public RecordType.@Nullable Pair step;

  public Class<?> key = Object.class;
  public Class<?> value = Object.class;

  /** The format that writes the rows, which may sit inside a {@code LazyOutputFormat}. */
  public Class<?> format = TextOutputFormat.class;

  public boolean lazy;

  /** Whether text is written as quoted columns, and not as {@code TextOutputFormat} writes it. */
  public boolean delimited;

  public String delimiter = "\t";
  public String lineEnd = "\n";
  public boolean quote = true;
  public List<String> header = Collections.emptyList();

  /** The codec's class name, "" for no compression, or null to leave it to Hadoop's keys. */
  public @Nullable String codec;

  public @Nullable RowSpec rows;
  public boolean spreadsheet;

  /** A side output's, below the main one. */
  public String folder() {
    return "_" + name;
  }
}
