package dev.annoop.runtime.internal.spec;

import java.io.Serializable;
import java.util.ArrayList;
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

  /** Set if only a later step reads it. */
  public final @Nullable StepRecords step;

  public final Class<?> key;
  public final Class<?> value;

  /** The format that writes the rows, which may sit inside a {@code LazyOutputFormat}. */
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

  private OutputSpec(Builder from) {
    name = from.name;
    partitionBy = Collections.unmodifiableList(new ArrayList<>(from.partitionBy));
    step = from.step;
    rows = from.rows;
    spreadsheet = from.spreadsheet;
    key = from.key == null ? Object.class : from.key;
    value = from.value == null ? Object.class : from.value;
    format = from.format == null ? TextOutputFormat.class : from.format;
    lazy = from.lazy;
    delimited = from.delimited;
    delimiter = from.delimiter;
    lineEnd = from.lineEnd;
    quote = from.quote;
    header = Collections.unmodifiableList(new ArrayList<>(from.header));
    codec = from.codec;
  }

  /** A side output's, below the main one. */
  public String folder() {
    return "_" + name;
  }

  /** Null leaves a setting to the site's files. */
  public static final class Builder extends Copyable<Builder> {
    public String name = "";
    public List<String> partitionBy = Collections.emptyList();
    public @Nullable StepRecords step;
    public @Nullable Class<?> key;
    public @Nullable Class<?> value;
    public @Nullable Class<?> format;
    public boolean lazy;
    public boolean delimited;
    public String delimiter = "\t";
    public String lineEnd = "\n";
    public boolean quote = true;
    public List<String> header = Collections.emptyList();
    public @Nullable RowSpec rows;
    public boolean spreadsheet;
    public @Nullable String codec;

    public OutputSpec build() {
      return new OutputSpec(this);
    }
  }
}
