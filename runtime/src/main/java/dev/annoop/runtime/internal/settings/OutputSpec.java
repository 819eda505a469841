package dev.annoop.runtime.internal.settings;

import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.sink.MergeRule;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.jspecify.annotations.Nullable;

/** One output: its records, and how they become bytes. */
public final class OutputSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A side output's; "" for the main one. */
  public final String name;

  /** The fields of the rows that name their folders. */
  public final List<String> partitionBy;

  public final @Nullable MergeRule merge;

  /** Set if only a later step reads it. */
  public final RecordType.@Nullable Pair step;

  public final Class<?> key;
  public final Class<?> value;

  /** The format that writes the records, which may sit inside a {@code LazyOutputFormat}. */
  public final Class<?> format;

  public final boolean lazy;

  /** Whether text is written as quoted columns, and not as {@code TextOutputFormat} writes it. */
  public final boolean delimited;

  public final String delimiter;
  public final String lineEnd;
  public final boolean quote;
  public final List<String> header;

  /** The codec's class name, "" for no compression, or null to leave it to Hadoop's keys. */
  public final @Nullable String codec;

  public final @Nullable RowSpec rows;
  public final boolean spreadsheet;

  /** The settings while they are declared and resolved. */
  public static final class Builder extends Copyable<Builder> {
    public String name = "";
    public List<String> partitionBy = Collections.emptyList();
    public @Nullable MergeRule merge;
    public RecordType.@Nullable Pair step;
    public Class<?> key = Object.class;
    public Class<?> value = Object.class;
    public Class<?> format = TextOutputFormat.class;
    public boolean lazy;
    public boolean delimited;
    public String delimiter = "\t";
    public String lineEnd = "\n";
    public boolean quote = true;
    public List<String> header = Collections.emptyList();
    public @Nullable String codec;
    public @Nullable RowSpec rows;
    public boolean spreadsheet;

    public OutputSpec build() {
      return new OutputSpec(this);
    }
  }

  private OutputSpec(Builder given) {
    name = given.name;
    partitionBy = given.partitionBy;
    merge = given.merge;
    step = given.step;
    key = given.key;
    value = given.value;
    format = given.format;
    lazy = given.lazy;
    delimited = given.delimited;
    delimiter = given.delimiter;
    lineEnd = given.lineEnd;
    quote = given.quote;
    header = given.header;
    codec = given.codec;
    rows = given.rows;
    spreadsheet = given.spreadsheet;
  }

  /** A side output's, below the main one. */
  public String folder() {
    return "_" + name;
  }
}
