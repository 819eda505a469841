package dev.annoop.runtime.internal.input;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.SizeSyntax;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.settings.Copyable;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;

/** One input: which files, how they are split and read, and its mapper. Only the client sets it. */
public final class InputSpec extends Copyable<InputSpec> implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The name of its option, or "" for a job's only input, which is given as arguments. */
  public String name = "";

  public int index;

  /** How many inputs the job has. */
  public int inputCount = 1;

  public FileFilter files = new FileFilter();
  public String charset = "UTF-8";
  public Class<?> mapper = Mapper.class;

  /** Whether the mapper takes a {@code Long}, {@code String} or array in place of the Writable. */
  public boolean plainKey;

  public boolean plainValue;
  public boolean mapperPerFile = true;
  public boolean combined;

  /** As it is typed, such as "64m". Null for no limit. */
  public @Nullable String maxSplitSize;

  public SkipLimit badFiles = SkipLimit.NONE;
  public SkipLimit badRecords = SkipLimit.NONE;
  long minSplitSize = 1;
  private @Nullable Source source;

  /** A copy with what Hadoop's own keys say of listing and splitting. */
  public InputSpec withSettings(Configuration conf) {
    InputSpec copy = copy();
    copy.files = files.copy();
    copy.files.filterClass = conf.getClass(FileInputFormat.PATHFILTER_CLASS, null);
    copy.files.recursive = conf.getBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, true);
    copy.minSplitSize = conf.getLongBytes(FileInputFormat.SPLIT_MINSIZE, 1);
    String most = conf.getTrimmed(FileInputFormat.SPLIT_MAXSIZE, "0");
    copy.maxSplitSize = most.equals("0") || most.equals("" + Long.MAX_VALUE) ? null : most;
    return copy;
  }

  /** Completes the settings. Throws {@link IllegalArgumentException} for a bad glob or size. */
  public InputSpec readFrom(Source chosen) {
    source = chosen;
    files.compile(badFiles.isOn());
    files.pruner = chosen::mayHold;
    long unused = maxSplitBytes();
    return this;
  }

  public Source source() {
    return requireNonNull(source);
  }

  public long maxSplitBytes() {
    return maxSplitSize == null ? Long.MAX_VALUE : SizeSyntax.parse(maxSplitSize);
  }

  public String flag() {
    return "--" + name;
  }

  /** Whether the mapper gets a row or a plain type, which Hadoop cannot serialise. */
  public boolean givesPlainTypes() {
    return source().givesPlainTypes() || plainKey || plainValue;
  }

  public boolean skips() {
    return badFiles.isOn() || badRecords.isOn();
  }
}
