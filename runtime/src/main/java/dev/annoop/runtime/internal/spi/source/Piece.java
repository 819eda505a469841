package dev.annoop.runtime.internal.spi.source;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.codec.Archive;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.source.OwnSplit;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/** What one mapper reads: a file, a chunk of one, an archive's member or a format's split. */
public final class Piece {
  /** The {@link #granularity} of a piece that can only be read from start to end. */
  public static final int UNSPLITTABLE = Integer.MAX_VALUE;

  /**
   * The {@link #granularity} of a splittable file whose reader can pass over rows, for a sample.
   */
  public static final int BY_ROWS = UNSPLITTABLE - 1;

  /** What opening a file costs, as bytes that could have been mapped in that time. */
  public static final long OPEN_COST = 16 * Sizes.KB;

  private static final Host[] NOWHERE = {};
  private static final long[] NO_GAPS = {};

  /** The file's full path or, for a format's own split, its description. */
  public final String path;

  public final long start;
  public final long length;
  public final long fileLength;

  /** The index of its input among the job's. */
  public int input;

  /** The task number that its mapper sees, which no other piece of the job has. */
  public int number;

  /** The shortest range that is worth reading from inside this piece. */
  public int granularity = UNSPLITTABLE;

  /** Whether the mapper and the reader of the piece before go on with this one. */
  public boolean continues;

  /** Whether it is a range that the sampler reads, which need not meet its neighbours exactly. */
  public boolean sampled;

  /**
   * For a sample of a piece that is read {@link #BY_ROWS}, how many rows each one that is read
   * stands for.
   */
  public int thinning = 1;

  /** Whether the file was open for writing, and so is read up to its last whole record. */
  public boolean growing;

  /** Whether it is a member of an archive. */
  public boolean member;

  /** Of a merged file that has been read in part, the starts and ends of those parts. */
  public long[] gaps = NO_GAPS;

  /** Whether they count bytes of text, and not records. */
  public boolean gapsInBytes;

  public Host[] hosts = NOWHERE;

  /** Set for a split that a format made itself. */
  public @Nullable OwnSplit own;

  private int relativeStart;
  private int partitionStart;
  private @Nullable String partitionPath;

  /** For an archive, its members are numbered from {@link #number} in these steps; otherwise 0. */
  private int memberStep;

  private Piece(String path, long start, long length, long fileLength) {
    this.path = path;
    this.start = start;
    this.length = length;
    this.fileLength = fileLength;
  }

  public static Piece of(int number, ListedFile file, long start, long length, int granularity) {
    Piece piece = new Piece(file.path, start, length, file.length);
    piece.number = number;
    piece.granularity = granularity;
    piece.relativeStart = file.relativeStart;
    piece.partitionStart = file.partitionStart();
    piece.growing = file.growing;
    piece.hosts = file.hostsAt(start);
    piece.gaps = file.gaps;
    piece.gapsInBytes = file.header >= 0;
    return piece;
  }

  /** Of a file that is read outside a job. */
  public static Piece chunk(String path, long start, long length, long fileLength) {
    Piece piece = new Piece(path, start, length, fileLength);
    piece.partitionPath = "";
    return piece;
  }

  /** A copy of a whole file, which had this path in its table. */
  public static Piece copy(File file, String partitionPath) {
    Piece piece = chunk(UserPaths.fromFile(file).toString(), 0, file.length(), file.length());
    piece.partitionPath = partitionPath;
    return piece;
  }

  /** An archive, whose members take the numbers {@code first}, {@code first + step} and so on. */
  public static Piece ofArchive(ListedFile file, int first, int step) {
    Piece piece = of(first, file, 0, file.length, UNSPLITTABLE);
    piece.memberStep = step;
    return piece;
  }

  public static Piece of(int number, InputSplit split, Configuration conf)
      throws IOException, InterruptedException {
    String description =
        split instanceof FileSplit
            ? ((FileSplit) split).getPath().toString()
            : String.valueOf(split);
    Piece piece = new Piece(description, 0, split.getLength(), split.getLength());
    String[] names = split.getLocations();
    piece.number = number;
    piece.hosts =
        names == null
            ? NOWHERE
            : Arrays.stream(names).map(name -> new Host(name, Host.NO_RACK)).toArray(Host[]::new);
    piece.own = OwnSplit.of(split, conf);
    return piece;
  }

  /** A range of the same file for the sampler. It may continue the piece before. */
  public Piece range(long from, long count, boolean continues) {
    Piece piece = new Piece(path, from, count, fileLength);
    piece.input = input;
    piece.number = number;
    piece.granularity = granularity;
    piece.relativeStart = relativeStart;
    piece.partitionStart = partitionStart;
    piece.growing = growing;
    piece.continues = continues;
    piece.sampled = true;
    piece.gaps = gaps;
    piece.gapsInBytes = gapsInBytes;
    return piece;
  }

  /** One member of this archive. */
  public Piece member(Archive.Member file, int index) throws FatalException {
    long own = number + (long) index * memberStep;
    if (own > Integer.MAX_VALUE) {
      throw FatalException.of(
          "it has more members than there are task numbers for, beside the job's %s. Run on fewer"
              + " at a time.",
          Sizes.count(memberStep, "archive"));
    }
    Piece piece = new Piece(path + "/" + file.name, 0, file.size, file.size);
    piece.number = (int) own;
    piece.relativeStart = relativeStart;
    piece.partitionStart = partitionStart;
    piece.member = true;
    return piece;
  }

  /** Makes it a piece of one of a job's inputs, with numbers that those of no other can have. */
  public void belongTo(int index, int inputs) {
    input = index;
    number = number * inputs + index;
    memberStep *= inputs;
  }

  /** The path below the input argument; the name, if the file is the argument. */
  public String relativePath() {
    return path.substring(
        relativeStart < path.length() ? relativeStart : path.lastIndexOf('/') + 1);
  }

  /** The end of the path, from the first folder that can give a row its fields. */
  public String partitionPath() {
    return partitionPath != null ? partitionPath : path.substring(partitionStart);
  }

  /** Whether a sample can read ranges inside this piece. */
  public boolean hasWindows() {
    return granularity < BY_ROWS;
  }

  /**
   * Whether some of its records are left out by their number, so that its reader must give them
   * all.
   */
  public boolean countsRecords() {
    return gaps.length > 0 && !gapsInBytes;
  }

  /** How many of the gaps' bounds lie at or before this place. It is in a gap if that is odd. */
  public int boundsUpTo(long place) {
    int low = 0;
    for (int high = gaps.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (gaps[middle] <= place) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public boolean isArchive() {
    return memberStep > 0;
  }

  public boolean isWholeFile() {
    return start == 0 && length == fileLength;
  }

  /** The work of reading this, as bytes that could have been mapped in that time. */
  public long cost() {
    return length + OPEN_COST;
  }

  public void write(DataOutput out) throws IOException {
    Text.writeString(out, path);
    long[] numbers = {
      start,
      length,
      fileLength,
      number,
      granularity,
      relativeStart,
      partitionStart,
      memberStep,
      input
    };
    for (long value : numbers) {
      WritableUtils.writeVLong(out, value);
    }
    WritableUtils.writeVInt(out, gaps.length);
    for (long bound : gaps) {
      WritableUtils.writeVLong(out, bound);
    }
    out.writeBoolean(gapsInBytes);
    out.writeBoolean(growing);
    out.writeBoolean(own != null);
    if (own != null) {
      own.write(out);
    }
  }

  public static Piece read(DataInput in) throws IOException {
    Piece piece =
        new Piece(
            Text.readString(in),
            WritableUtils.readVLong(in),
            WritableUtils.readVLong(in),
            WritableUtils.readVLong(in));
    piece.number = WritableUtils.readVInt(in);
    piece.granularity = WritableUtils.readVInt(in);
    piece.relativeStart = WritableUtils.readVInt(in);
    piece.partitionStart = WritableUtils.readVInt(in);
    piece.memberStep = WritableUtils.readVInt(in);
    piece.input = WritableUtils.readVInt(in);
    piece.gaps = new long[WritableUtils.readVInt(in)];
    for (int i = 0; i < piece.gaps.length; i++) {
      piece.gaps[i] = WritableUtils.readVLong(in);
    }
    piece.gapsInBytes = in.readBoolean();
    piece.growing = in.readBoolean();
    piece.own = in.readBoolean() ? OwnSplit.read(in) : null;
    return piece;
  }

  @Override
  public String toString() {
    String file = UserPaths.display(path);
    return isWholeFile() ? file : file + " (bytes " + start + " to " + (start + length) + ")";
  }
}
