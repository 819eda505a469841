package dev.annoop.runtime.internal.spi.source;

import dev.annoop.runtime.internal.spi.Sizes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** What one mapper reads: a range of a file, and a payload that only its source understands. */
public final class Piece {
  /** What opening a file costs, as bytes that could have been mapped in that time. */
  public static final long OPEN_COST = 16 * Sizes.KB;

  /** The file's full path. Where there is no file, it names the piece in messages. */
  public final String path;

  public final long start;
  public final long length;
  public final long fileLength;
  public final Splitting splitting;

  /** All the payloads of one input are of one class, with a constructor without parameters. */
  public final Writable payload;

  /** The machines that hold it. Only the client knows them. */
  public final List<Host> hosts;

  /** Tells it from the other pieces of its input. Its mapper's task number is made from this. */
  public final int number;

  /**
   * Null unless it is a range that the sampler reads, which need not meet its neighbours exactly.
   */
  public final @Nullable Sample sample;

  /**
   * Under {@code --only-changed}, the key of the output's partition that its rows must go to.
   * Otherwise it is empty.
   */
  public final String partition;

  /** How the sampler reads a range. */
  public static final class Sample {
    /** Whether the mapper and the reader of the piece before go on with this one. */
    public final boolean continues;

    /** One in so many rows is read. */
    public final int rate;

    public Sample(boolean continues, int rate) {
      this.continues = continues;
      this.rate = rate;
    }
  }

  private Piece(
      String path,
      long start,
      long length,
      long fileLength,
      Splitting splitting,
      Writable payload,
      List<Host> hosts,
      int number,
      @Nullable Sample sample,
      String partition) {
    this.path = path;
    this.start = start;
    this.length = length;
    this.fileLength = fileLength;
    this.splitting = splitting;
    this.payload = payload;
    this.hosts = hosts;
    this.number = number;
    this.sample = sample;
    this.partition = partition;
  }

  public static Piece chunk(String path, long start, long length, long fileLength) {
    return new Piece(
        path,
        start,
        length,
        fileLength,
        Splitting.NONE,
        NullWritable.get(),
        Collections.emptyList(),
        0,
        null,
        "");
  }

  /** A whole file, or anything else that takes about as long to read as so many bytes. */
  public static Piece whole(String path, long length) {
    return chunk(path, 0, length, length);
  }

  public Piece withPayload(Writable own) {
    return new Piece(
        path, start, length, fileLength, splitting, own, hosts, number, sample, partition);
  }

  public Piece withLayout(Splitting parts, List<Host> holders) {
    return new Piece(
        path, start, length, fileLength, parts, payload, holders, number, sample, partition);
  }

  public Piece withNumber(int own) {
    return own == number
        ? this
        : new Piece(
            path, start, length, fileLength, splitting, payload, hosts, own, sample, partition);
  }

  public Piece withPartition(String key) {
    return new Piece(
        path, start, length, fileLength, splitting, payload, hosts, number, sample, key);
  }

  /** A range of the same file, for the sampler. */
  public Piece sampled(long from, long count, Sample how) {
    return new Piece(
        path, from, count, fileLength, splitting, payload, hosts, number, how, partition);
  }

  /** A piece's {@link #path} for Hadoop, whose paths cannot otherwise hold {@code scheme:name}. */
  public static Path asPath(String path) {
    return path.startsWith("/", path.indexOf(':') + 1)
        ? new Path(path)
        : new Path(null, null, path);
  }

  public boolean continues() {
    return sample != null && sample.continues;
  }

  public boolean isWholeFile() {
    return start == 0 && length == fileLength;
  }

  /** The work of reading this, as bytes that could have been mapped in that time. */
  public long cost() {
    return length + OPEN_COST;
  }

  /** Java's own serialisation would slow down a job of many small files. */
  public void write(DataOutput out) throws IOException {
    Text.writeString(out, path);
    out.writeLong(start);
    out.writeLong(length);
    out.writeLong(fileLength);
    out.writeBoolean(splitting.canSplit);
    out.writeInt(splitting.leastWindow);
    payload.write(out);
    out.writeInt(number);
    Text.writeString(out, partition);
  }

  /** Reads what {@link #write} has written, and fills the payload. */
  public static Piece read(DataInput in, Writable payload) throws IOException {
    Piece range = chunk(Text.readString(in), in.readLong(), in.readLong(), in.readLong());
    Splitting splitting = new Splitting(in.readBoolean(), in.readInt());
    payload.readFields(in);
    return range
        .withLayout(splitting, range.hosts)
        .withPayload(payload)
        .withNumber(in.readInt())
        .withPartition(Text.readString(in));
  }

  @Override
  public String toString() {
    String file = path.startsWith("file:") ? path.substring("file:".length()) : path;
    return isWholeFile() ? file : file + " (bytes " + start + " to " + (start + length) + ")";
  }
}
