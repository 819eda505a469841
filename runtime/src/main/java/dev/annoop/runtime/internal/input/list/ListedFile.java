package dev.annoop.runtime.internal.input.list;

import static java.util.stream.Collectors.toList;

import dev.annoop.internal.Glob;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.logs.MergeLog;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.Host;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A file or folder as it was when listed. Far smaller than a {@code FileStatus}. */
public final class ListedFile implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final Host[][] NO_BLOCKS = {};
  private static final long[] NO_GAPS = {};

  /** The full path, with its scheme. */
  public final String path;

  public final long length;
  public final long blockSize;

  /** When it was last changed, in milliseconds since 1970. */
  public final long time;

  /** Whether a writer has the file open, so that its end may be half a record. */
  public final boolean growing;

  /**
   * Where in {@link #path} the part below the input argument starts; past its end if the file is
   * the argument.
   */
  public int relativeStart;

  /**
   * The files that compaction has merged into this one, in the order of their rows. Empty for any
   * other.
   */
  public List<ListedFile> origins = Collections.emptyList();

  /** Whether compaction has made it, and something else has since changed it. */
  public boolean rewritten;

  /** The merged file's {@link MergeLog.Merge#header}, or -1 for any other file. */
  public long header = -1;

  /** Whether it is no longer a file of its own, but one of another's {@link #origins}. */
  public boolean isOrigin;

  /** Whether it is an origin whose name the job's filter does not pass. */
  boolean isLeftOut;

  /** For a merged file, the end of the argument's glob, which its origins must match. */
  transient Glob.@Nullable Step glob;

  /** Whether it is a merged file that has another time than compaction gave it. */
  public boolean touched;

  /** For an origin, what the log says of its rows and its content. */
  public long size;

  public long start;
  public String digest = "";

  /** The starts and ends of the ranges that are not to be read, in records or in bytes of text. */
  public long[] gaps = NO_GAPS;

  final boolean folder;

  /** The path with links resolved. */
  public String identity;

  public boolean link;

  /** Whether it is a link to nothing, which a task will find gone. */
  boolean broken;

  /** Why this cannot be read. It matters only if the job wants the file. */
  @Nullable String problem;

  Host[][] blocks = NO_BLOCKS;

  ListedFile(String path, boolean folder, long length, long blockSize, long time, boolean growing) {
    this.path = path;
    this.identity = path;
    this.folder = folder;
    this.length = length;
    this.blockSize = blockSize;
    this.time = time;
    this.growing = growing;
  }

  /**
   * Where in {@link #path} the folders start that can give a row its fields. They are those below
   * the argument, and the unbroken run of {@code name=value} folders that ends at it.
   */
  public int partitionStart() {
    return partitionStart(path, relativeStart);
  }

  static int partitionStart(String path, int relativeStart) {
    int start = Math.min(relativeStart, path.lastIndexOf('/') + 1);
    while (start > 1) {
      int outer = path.lastIndexOf('/', start - 2) + 1;
      if (path.lastIndexOf('=', start - 1) <= outer) {
        break;
      }
      start = outer;
    }
    return start;
  }

  /** The files as which its rows arrived: the origins that the filter passes, or else itself. */
  public List<ListedFile> deliveries() {
    return origins.isEmpty()
        ? Collections.singletonList(this)
        : origins.stream().filter(origin -> !origin.isLeftOut).collect(toList());
  }

  /** Leaves out the rows of the origins that are not wanted. */
  public void keepOnly(Predicate<ListedFile> wanted) {
    LongStream.Builder bounds = LongStream.builder();
    long at = Math.max(0, header);
    boolean inGap = false;
    for (ListedFile origin : origins) {
      if (inGap == (!origin.isLeftOut && wanted.test(origin))) {
        bounds.add(at);
        inGap = !inGap;
      }
      at += origin.size;
    }
    gaps = (inGap ? bounds.add(at) : bounds).build().toArray();
  }

  public Refusal cannotBeReadInPart() {
    return Refusal.of(
        "%s was merged from files of which some have been read or are filtered out, and this kind"
            + " of input cannot leave those out.",
        UserPaths.display(path));
  }

  /** As a log has it. Only an origin has a digest without being opened. */
  public ReadLog.Entry entry() {
    ReadLog.Entry entry = new ReadLog.Entry();
    entry.path = identity;
    entry.length = length;
    entry.time = time;
    entry.start = start;
    entry.digest = digest;
    return entry;
  }

  public String name() {
    return FileNames.nameOf(path);
  }

  /** Whether its name says that it is still being written. A file that an argument names is not. */
  public boolean isUnfinished() {
    return !isOrigin
        && relativeStart < path.length()
        && !FileNames.withoutUnfinished(path).equals(path);
  }

  String childPath(String name) {
    return path.endsWith("/") ? path + name : path + "/" + name;
  }

  /** The hosts of the block at this offset; none where the file system has no locality. */
  public List<Host> hostsAt(long offset) {
    return blocks.length == 0
        ? Collections.emptyList()
        : Arrays.asList(blocks[(int) Math.min(blocks.length - 1, offset / Math.max(1, blockSize))]);
  }
}
