package dev.annoop.runtime.internal.bytes;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.listing.Host;
import dev.annoop.runtime.internal.listing.ListedFile;
import dev.annoop.runtime.internal.text.Sizes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/** What one mapper instance reads: a file, a chunk of one, or a split that a format made itself. */
public final class Piece {
  /** The {@link #grain} of a piece that can only be read from start to end. */
  public static final int UNSPLITTABLE = Integer.MAX_VALUE;

  public static final long OPEN_COST = 16 * Sizes.KB;

  private static final Host[] NOWHERE = {};

  /** Its place among all of the job's pieces. */
  public final int number;

  /** The file's full path or, for a format's own split, its description. */
  public final String path;

  public final long start;
  public final long length;

  /** The shortest range that is worth reading from inside this piece. */
  public final int grain;

  public final long fileLength;

  /** Whether the file was open for writing, and so is read up to its last whole record. */
  public final boolean growing;

  public final Host[] hosts;

  /** Set for a format's own split. */
  public final @Nullable OwnSplit own;

  /** Whether the mapper of the piece before goes on with this one. */
  public final boolean continues;

  private Piece(
      int number,
      String path,
      long start,
      long length,
      int grain,
      long fileLength,
      boolean growing,
      Host[] hosts,
      @Nullable OwnSplit own,
      boolean continues) {
    this.number = number;
    this.path = path;
    this.start = start;
    this.length = length;
    this.grain = grain;
    this.fileLength = fileLength;
    this.growing = growing;
    this.hosts = hosts;
    this.own = own;
    this.continues = continues;
  }

  public static Piece of(int number, ListedFile file, long start, long length, int grain) {
    return new Piece(
        number,
        file.path,
        start,
        length,
        grain,
        file.length,
        file.growing,
        file.hostsAt(start),
        null,
        false);
  }

  public static Piece of(int number, InputSplit split, Configuration conf)
      throws IOException, InterruptedException {
    String[] names = split.getLocations();
    Host[] hosts =
        names == null
            ? NOWHERE
            : Arrays.stream(names).map(name -> new Host(name, Host.NO_RACK)).toArray(Host[]::new);
    String description =
        split instanceof FileSplit
            ? ((FileSplit) split).getPath().toString()
            : String.valueOf(split);
    long length = split.getLength();
    return new Piece(
        number,
        description,
        0,
        length,
        UNSPLITTABLE,
        length,
        false,
        hosts,
        OwnSplit.of(split, conf),
        false);
  }

  /**
   * A range of the same file. With {@code continues}, it goes to the mapper of the piece before.
   */
  public Piece range(long from, long count, boolean continues) {
    return new Piece(number, path, from, count, grain, fileLength, growing, hosts, own, continues);
  }

  boolean isWholeFile() {
    return start == 0 && length == fileLength;
  }

  /** The work of reading this, as bytes that could have been mapped in that time. */
  public long cost() {
    return length + OPEN_COST;
  }

  public void write(DataOutput out) throws IOException {
    WritableUtils.writeVInt(out, number);
    Text.writeString(out, path);
    WritableUtils.writeVLong(out, start);
    WritableUtils.writeVLong(out, length);
    WritableUtils.writeVInt(out, grain);
    WritableUtils.writeVLong(out, fileLength);
    out.writeBoolean(growing);
    out.writeBoolean(own != null);
    if (own != null) {
      own.write(out);
    }
  }

  public static Piece read(DataInput in) throws IOException {
    int number = WritableUtils.readVInt(in);
    String path = Text.readString(in);
    long start = WritableUtils.readVLong(in);
    long length = WritableUtils.readVLong(in);
    int grain = WritableUtils.readVInt(in);
    long fileLength = WritableUtils.readVLong(in);
    boolean growing = in.readBoolean();
    OwnSplit own = in.readBoolean() ? OwnSplit.read(in) : null;
    return new Piece(number, path, start, length, grain, fileLength, growing, NOWHERE, own, false);
  }

  @Override
  public String toString() {
    String file = UserPaths.display(path);
    return isWholeFile() ? file : file + " (bytes " + start + " to " + (start + length) + ")";
  }
}
