package dev.annoop.runtime.internal.bytes;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.listing.Host;
import dev.annoop.runtime.internal.listing.ListedFile;
import dev.annoop.runtime.internal.text.Sizes;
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

/**
 * What one mapper instance reads: a file, a chunk of one, a member of an archive, or a split that a
 * format made itself.
 */
public final class Piece {
  /** The {@link #grain} of a piece that can only be read from start to end. */
  public static final int UNSPLITTABLE = Integer.MAX_VALUE;

  /** The {@link #grain} of a chunk that can only be read whole, though its file can be cut. */
  public static final int WHOLE_CHUNKS = UNSPLITTABLE - 1;

  /** What opening a file costs, as bytes that could have been mapped in that time. */
  public static final long OPEN_COST = 16 * Sizes.KB;

  private static final Host[] NOWHERE = {};

  /** The file's full path or, for a format's own split, its description. */
  public final String path;

  public final long start;
  public final long length;
  public final long fileLength;

  private int input;
  private int number;
  private int grain = UNSPLITTABLE;
  private int relativeStart;
  private int partitionStart;
  private @Nullable String partitionPath;
  private boolean growing;
  private boolean continues;
  private boolean member;
  private boolean window;
  private Host[] hosts = NOWHERE;
  private @Nullable OwnSplit own;

  /** For an archive, its members are numbered from {@link #number} in these steps; otherwise 0. */
  private int memberStep;

  private Piece(String path, long start, long length, long fileLength) {
    this.path = path;
    this.start = start;
    this.length = length;
    this.fileLength = fileLength;
  }

  public static Piece of(int number, ListedFile file, long start, long length, int grain) {
    Piece piece = new Piece(file.path, start, length, file.length);
    piece.number = number;
    piece.grain = grain;
    piece.relativeStart = file.relativeStart;
    piece.partitionStart = file.partitionStart();
    piece.growing = file.growing;
    piece.hosts = file.hostsAt(start);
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

  /**
   * A range of the same file. With {@code continues}, it goes to the mapper of the piece before.
   */
  public Piece range(long from, long count, boolean continues) {
    Piece piece = new Piece(path, from, count, fileLength);
    piece.input = input;
    piece.number = number;
    piece.grain = grain;
    piece.relativeStart = relativeStart;
    piece.partitionStart = partitionStart;
    piece.growing = growing;
    piece.continues = continues;
    piece.window = true;
    return piece;
  }

  /** One member of this archive. */
  public Piece member(Archive.Member file, int index) throws Refusal {
    long own = number + (long) index * memberStep;
    if (own > Integer.MAX_VALUE) {
      throw new Refusal(
          "it has more members than there are task numbers for, beside the job's "
              + Sizes.count(memberStep, "archive")
              + ". Run on fewer at a time.");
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

  /** The place of its input among the job's. */
  public int input() {
    return input;
  }

  /** The task number that its mapper sees, which no other piece of the job has. */
  public int number() {
    return number;
  }

  /** The shortest range that is worth reading from inside this piece. */
  public int grain() {
    return grain;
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

  /** Whether the file was open for writing, and so is read up to its last whole record. */
  public boolean isGrowing() {
    return growing;
  }

  /** Whether the mapper of the piece before goes on with this one. */
  public boolean continues() {
    return continues;
  }

  /** Whether this is part of a sample, and so need not meet its neighbours exactly. */
  public boolean isWindow() {
    return window;
  }

  /** Whether a sample can read ranges inside this piece. */
  public boolean hasWindows() {
    return grain < WHOLE_CHUNKS;
  }

  public boolean isArchive() {
    return memberStep > 0;
  }

  public boolean isMember() {
    return member;
  }

  public boolean isWholeFile() {
    return start == 0 && length == fileLength;
  }

  public Host[] hosts() {
    return hosts;
  }

  /** Set for a format's own split. */
  public @Nullable OwnSplit own() {
    return own;
  }

  /** The work of reading this, as bytes that could have been mapped in that time. */
  public long cost() {
    return length + OPEN_COST;
  }

  public void write(DataOutput out) throws IOException {
    Text.writeString(out, path);
    for (long value :
        new long[] {
          start, length, fileLength, number, grain, relativeStart, partitionStart, memberStep, input
        }) {
      WritableUtils.writeVLong(out, value);
    }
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
    piece.grain = WritableUtils.readVInt(in);
    piece.relativeStart = WritableUtils.readVInt(in);
    piece.partitionStart = WritableUtils.readVInt(in);
    piece.memberStep = WritableUtils.readVInt(in);
    piece.input = WritableUtils.readVInt(in);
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
