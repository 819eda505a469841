package dev.annoop.runtime.internal.spec;

import dev.annoop.internal.JobRules;
import dev.annoop.internal.SizeSyntax;
import dev.annoop.runtime.internal.hadoop.Settings;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.jspecify.annotations.Nullable;

/** One input: which files, how they become records, and the mapper that gets those. */
public final class InputSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  /** That of its option, or "" for the one input of a job that takes it as arguments. */
  public final String name;

  /** Its place among the job's inputs, and their number. */
  public final int index;

  public final int among;

  /** Set if it is an earlier step's records. */
  public final @Nullable StepRecords step;

  public final Class<?> mapper;
  public final Class<?> format;
  public final List<String> include;
  public final List<String> exclude;
  public final @Nullable Pattern regex;
  public final @Nullable Class<?> filter;
  public final boolean recursive;

  /** Whether the files of Delta tables and their like are read as if they had no log. */
  public final boolean bareFiles;

  public final boolean combined;
  public final boolean mapperPerFile;
  public final long minSplitSize;
  public final long maxSplitSize;
  public final String charset;

  /** Empty for LF, CR and CRLF. */
  public final String recordDelimiter;

  public final String keyValueSeparator;

  /** {@code Integer.MAX_VALUE} unless the user has stated one. */
  public final int maxLineLength;

  /** Set if each file is one record. */
  public final @Nullable Class<?> wholeFileValue;

  public final boolean wholeFilePath;
  public final long maxFileSize;
  public final boolean relativePaths;

  /** Whether an archive stands for its members. */
  public final boolean unpack;

  public final boolean decompress;
  public final SkipLimit badFiles;
  public final SkipLimit badRecords;

  public final @Nullable RowSpec rows;

  /**
   * Whether the mapper takes {@code Long}, {@code String} or {@code byte[]} in place of the
   * Writable.
   */
  public final boolean plainKey;

  public final boolean plainValue;

  private InputSpec(Builder from) {
    name = from.name;
    index = from.index;
    among = from.among;
    step = from.step;
    rows = from.rows;
    plainKey = from.plainKey;
    plainValue = from.plainValue;
    mapper = from.mapper;
    format = from.format == null ? TextInputFormat.class : from.format;
    include = Collections.unmodifiableList(new ArrayList<>(from.include));
    exclude = Collections.unmodifiableList(new ArrayList<>(from.exclude));
    regex = from.regex;
    filter = from.filter;
    recursive = !Boolean.FALSE.equals(from.recursive);
    combined = from.combined;
    bareFiles = from.bareFiles;
    mapperPerFile = from.mapperPerFile;
    minSplitSize = from.minSplitSize;
    maxSplitSize = from.maxSplitSize == null ? Long.MAX_VALUE : SizeSyntax.parse(from.maxSplitSize);
    charset = from.charset;
    recordDelimiter = from.recordDelimiter;
    keyValueSeparator = from.keyValueSeparator;
    maxLineLength = from.maxLineLength;
    wholeFileValue = from.wholeFileValue;
    wholeFilePath = from.wholeFilePath;
    relativePaths = from.relativePaths;
    unpack = wholeFileValue == null || from.unpack;
    decompress = wholeFileValue == null || from.decompress;
    badFiles = from.badFiles;
    badRecords = from.badRecords;
    maxFileSize =
        Math.min(SizeSyntax.parse(from.maxFileSize), SizeSyntax.parse(JobRules.LARGEST_WHOLE_FILE));
  }

  /** Whether the mapper gets a row or a plain type, which Hadoop cannot serialise. */
  public boolean givesPlainTypes() {
    return step != null
        ? step.key.plain || step.value.plain
        : rows != null || plainKey || plainValue;
  }

  public boolean skips() {
    return badFiles.isOn() || badRecords.isOn();
  }

  /** Null leaves a setting to the site's files. */
  public static final class Builder extends Copyable<Builder> {
    public String name = "";
    public int index;
    public int among = 1;
    public @Nullable StepRecords step;

    /** Whether the mapper reads nothing but an earlier step's records. */
    public boolean stepOnly;

    /** The key and the value that the mapper emits. */
    public List<Class<?>> emits = Collections.emptyList();

    public Class<?> mapper = Mapper.class;
    public @Nullable Class<?> format;
    public List<String> include = Collections.emptyList();
    public List<String> exclude = Collections.emptyList();
    public @Nullable Pattern regex;
    public @Nullable Class<?> filter;
    public @Nullable Boolean recursive;
    public boolean bareFiles;
    public boolean combined;
    public boolean mapperPerFile = true;
    public @Nullable String maxSplitSize;
    public String charset = "UTF-8";
    public @Nullable Class<?> wholeFileValue;
    public boolean wholeFilePath;
    public String maxFileSize = "256m";
    public boolean relativePaths;
    public boolean unpack;
    public boolean decompress = true;
    public SkipLimit badFiles = SkipLimit.NONE;
    public SkipLimit badRecords = SkipLimit.NONE;
    public @Nullable RowSpec rows;
    public boolean plainKey;
    public boolean plainValue;
    private long minSplitSize = 1;
    private String recordDelimiter = "";
    private String keyValueSeparator = "\t";
    private int maxLineLength = Integer.MAX_VALUE;

    /** Takes what Hadoop's own keys say of listing, splitting and lines. */
    public Builder adopt(Configuration conf) {
      filter = conf.getClass(FileInputFormat.PATHFILTER_CLASS, null);
      recursive = conf.getBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, true);
      minSplitSize = conf.getLongBytes(FileInputFormat.SPLIT_MINSIZE, 1);
      String most = conf.getTrimmed(FileInputFormat.SPLIT_MAXSIZE, "0");
      maxSplitSize = most.equals("0") || most.equals(Long.toString(Long.MAX_VALUE)) ? null : most;
      recordDelimiter = conf.get(Settings.RECORD_DELIMITER, "");
      keyValueSeparator = conf.get(Settings.KEY_VALUE_SEPARATOR, "\t");
      maxLineLength = conf.getInt(Settings.MAX_LINE, Integer.MAX_VALUE);
      return this;
    }

    public String flag() {
      return "--" + name;
    }

    public InputSpec build() {
      return new InputSpec(this);
    }
  }
}
