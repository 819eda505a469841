package dev.annoop.runtime.internal.settings;

import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;

/** One input: its source, how that is split, and its mapper. */
public final class InputSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The name of its option, or "" for a job's only input, which is given as arguments. */
  public final String name;

  /** Its place among the job's inputs. */
  public final int index;

  public final Source source;

  /** Whether the mapper gets rows. */
  public final boolean hasRows;

  /** Whether its rows are of delimited text that does not say how it writes null. */
  public final boolean emptyMayBeNull;

  /** Whether an input format that the user has named reads it. */
  public final boolean hasNamedFormat;

  /** Set if it is the records of an earlier step, which are gone when the run ends. */
  public final RecordType.@Nullable Pair fed;

  public final String charset;
  public final Class<?> mapper;

  /** Whether the mapper takes a {@code Long}, {@code String} or array in place of the Writable. */
  public final boolean plainKey;

  public final boolean plainValue;
  public final boolean mapperPerFile;
  public final boolean combined;

  /** {@code Long.MAX_VALUE} for no limit. */
  public final long maxSplitBytes;

  public final SkipLimit badFiles;
  public final SkipLimit badRecords;

  /** The settings while they are declared and resolved. */
  public static final class Builder extends Copyable<Builder> {
    public String name = "";
    public int index;
    public boolean hasRows;
    public boolean emptyMayBeNull;
    public boolean hasNamedFormat;
    public RecordType.@Nullable Pair fed;
    public String charset = "UTF-8";
    public Class<?> mapper = Mapper.class;
    public boolean plainKey;
    public boolean plainValue;
    public boolean mapperPerFile = true;
    public boolean combined;

    /** As it is typed, such as "64m". Null for no limit. */
    public @Nullable String maxSplitSize;

    public SkipLimit badFiles = SkipLimit.NONE;
    public SkipLimit badRecords = SkipLimit.NONE;

    /** Sets the limit on a split that Hadoop's own key gives. */
    public Builder splitAsIn(Configuration conf) {
      String most = conf.getTrimmed(FileInputFormat.SPLIT_MAXSIZE, "0");
      maxSplitSize = most.equals("0") || most.equals("" + Long.MAX_VALUE) ? null : most;
      return this;
    }

    public String flag() {
      return "--" + name;
    }

    /** Throws {@link IllegalArgumentException} for a bad size. */
    public InputSpec build(Source source) {
      return new InputSpec(this, source);
    }
  }

  private InputSpec(Builder given, Source source) {
    this.source = source;
    name = given.name;
    index = given.index;
    hasRows = given.hasRows;
    emptyMayBeNull = given.emptyMayBeNull;
    hasNamedFormat = given.hasNamedFormat;
    fed = given.fed;
    charset = given.charset;
    mapper = given.mapper;
    plainKey = given.plainKey;
    plainValue = given.plainValue;
    mapperPerFile = given.mapperPerFile;
    combined = given.combined;
    maxSplitBytes = given.maxSplitSize == null ? Long.MAX_VALUE : Sizes.parse(given.maxSplitSize);
    badFiles = given.badFiles;
    badRecords = given.badRecords;
  }

  public boolean isFed() {
    return fed != null;
  }

  /** Whether the mapper gets a row or a plain type, which Hadoop cannot serialise. */
  public boolean givesPlainTypes() {
    return hasRows || plainKey || plainValue || (fed != null && (fed.key.plain || fed.value.plain));
  }

  public boolean skips() {
    return badFiles.isOn() || badRecords.isOn();
  }
}
