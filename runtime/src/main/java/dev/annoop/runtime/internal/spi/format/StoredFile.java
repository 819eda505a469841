package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;

/** A file for a format that seeks, and the range of it whose blocks are to be read. */
public final class StoredFile {

  public final String path;
  public final FSDataInputStream in;
  public final long length;
  public final long start;
  public final long end;

  /** For a sample, one in so many rows is read. */
  public final int sampleRate;

  public final Heap heap;

  private StoredFile(
      Piece piece, FSDataInputStream in, long length, long start, long end, Heap heap) {
    this.heap = heap;
    this.path = piece.path;
    this.sampleRate = piece.sample == null ? 1 : piece.sample.rate;
    this.in = in;
    this.length = length;
    this.start = start;
    this.end = end;
  }

  /** A small file is fetched in one go. So is one that can only be streamed, within a limit. */
  public static StoredFile open(Piece piece, PieceBytes bytes, Heap heap) throws IOException {
    boolean streamed = bytes.isStreamed(piece);
    if (!streamed && !(piece.isWholeFile() && piece.length <= Sizes.MB)) {
      return new StoredFile(
          piece,
          bytes.openFile(piece),
          piece.fileLength,
          piece.start,
          piece.start + piece.length,
          heap);
    }
    int most = largestBlock(heap);
    byte[] all = Streams.readAll(bytes.open(piece), piece.length, most);
    if (all == null) {
      throw FatalException.of(
          "in an archive or a compressed file, it must fit in memory, and is larger than %s, or"
              + " unpack it.",
          heap.explain(Sizes.format(most)));
    }
    return inMemory(piece, all, heap);
  }

  static StoredFile inMemory(Piece piece, byte[] all, Heap heap) {
    return new StoredFile(
        piece, new FSDataInputStream(new InMemory(all)), all.length, 0, all.length, heap);
  }

  private static int largestBlock(Heap heap) {
    return (int) Math.min(Sizes.MB * 1024, heap.bytes / 6);
  }

  /** The most bytes of one of Avro's blocks or Parquet's pages, once it is decompressed. */
  public int largestBlock() {
    return largestBlock(heap);
  }

  public FatalException tooLarge(String block) {
    return FatalException.of(
        "it has a %s that is larger than %s.", block, heap.explain(Sizes.format(largestBlock())));
  }

  /** Refuses what could not be read even if the task did nothing else. */
  public void checkFitsHeap(String block, long size) throws FatalException {
    if (size > heap.bytes) {
      throw new FatalException(
          "it has a " + block + " of " + Sizes.format(size) + ", which does not fit " + heap + ".");
    }
  }

  /**
   * A block belongs to the range that holds its midpoint. Returns 0 if that is this one, -1 if it
   * is an earlier one, and 1 if it is a later.
   */
  public int locate(long midpoint) {
    long within = Math.max(0, Math.min(length - 1, midpoint));
    return within < start ? -1 : within < end ? 0 : 1;
  }

  /** Where a row is, by its number among those read from this range. */
  public String position(long row) {
    return "row " + row + (start == 0 ? "" : " of the chunk at byte offset " + start);
  }

  private static final class InMemory extends FSInputStream {
    private final byte[] bytes;
    private int position;

    InMemory(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public void seek(long target) throws IOException {
      if (target < 0 || target > bytes.length) {
        throw new EOFException();
      }
      position = (int) target;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long target) {
      return false;
    }

    @Override
    public int read() {
      return position < bytes.length ? bytes[position++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int wanted) {
      int count = Math.min(wanted, bytes.length - position);
      System.arraycopy(bytes, position, buffer, offset, count);
      position += count;
      return count == 0 && wanted > 0 ? -1 : count;
    }
  }
}
