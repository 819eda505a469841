package dev.annoop.runtime.internal.input.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.compression.BulkInputStream;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;
import org.apache.hadoop.io.compress.bzip2.CBZip2InputStream;
import org.jspecify.annotations.Nullable;

/**
 * The lines that a chunk of a bzip2 file owns: those that start after the first line end in its
 * blocks, up to the first line end in the blocks that follow.
 */
final class Bzip2Chunk {
  private static final long BLOCK_MARK = 0x314159265359L;
  private static final long END_MARK = 0x177245385090L;
  private static final long MARK_MASK = (1L << 48) - 1;
  private static final int MARK_BYTES = 7;

  /** The end mark, a checksum, and up to seven bits of padding. */
  private static final int TRAILER_BYTES = 11;

  /** This counts the byte of padding after the checksum. */
  private static final int CHECKSUM_BYTES = 5;

  /** Between blocks lie only the trailers and headers of joined streams. */
  private static final int LONGEST_GAP = 256;

  /** The stored bytes of the blocks that start in the piece. */
  final FileRange blocks;

  private final FSDataInputStream file;
  private final Piece piece;

  /** The file's length without any padding. */
  private final long length;

  Bzip2Chunk(FSDataInputStream file, Piece piece) throws IOException {
    this.file = file;
    this.piece = piece;
    this.length = unpaddedLength();
    long end = Math.min(length, piece.start + piece.length);
    if (piece.start == 0) {
      byte[] header = new byte[3];
      IOUtils.readFully(new FileRange(file, 0, length, piece), header, 0, header.length);
      if (!Arrays.equals(header, "BZh".getBytes(UTF_8))) {
        throw new IOException("the file is not in bzip2 format");
      }
    }
    if (end == length
        && find(END_MARK, Math.max(0, length - TRAILER_BYTES - CHECKSUM_BYTES), length) == length) {
      throw new IOException("the bzip2 data is cut short");
    }
    long from =
        piece.start == 0
            ? 0
            : find(BLOCK_MARK, Math.min(length, piece.start), Math.min(length, end + MARK_BYTES));
    // Blocks end in mid-byte, so the byte in which the next one starts is needed too.
    long to = from >= end ? from : Math.min(length, find(BLOCK_MARK, end, length) + 1);
    blocks = new FileRange(file, from, to, piece);
  }

  /** A stream may itself end in a checksum of zeros, so those few stay. */
  private long unpaddedLength() throws IOException {
    byte[] window = new byte[4096];
    for (long end = piece.fileLength; end > 0; end -= window.length) {
      int count = (int) Math.min(window.length, end);
      IOUtils.readFully(new FileRange(file, end - count, end, piece), window, 0, count);
      for (int i = count; i > 0; i--) {
        if (window[i - 1] != 0) {
          return Math.min(piece.fileLength, end - count + i + CHECKSUM_BYTES);
        }
      }
    }
    return piece.fileLength;
  }

  InputStream lines() throws IOException {
    if (blocks.length() == 0) {
      return blocks;
    }
    long next = find(BLOCK_MARK, blocks.from + blocks.length() - 1, length);
    InputStream rest = new Blocks(new FileRange(file, next, length, piece));
    BufferedInputStream text =
        new BufferedInputStream(
            new SequenceInputStream(
                new Blocks(blocks), new FirstLine(new BufferedInputStream(rest, 512))));
    if (piece.start > 0) {
      new FirstLine(text).drop();
    }
    return text;
  }

  /** The offset of the byte in which the first such mark starts, or {@code to} if there is none. */
  private long find(long mark, long from, long to) throws IOException {
    InputStream in = new BufferedInputStream(new FileRange(file, from, to, piece));
    long window = 0;
    for (long bits = 8; bits <= 8 * (to - from); bits += 8) {
      window = window << 8 | in.read();
      for (int shift = 7; shift >= 0; shift--) {
        if ((window >>> shift & MARK_MASK) == mark && bits - shift >= 48) {
          return from + (bits - shift - 48) / 8;
        }
      }
    }
    return to;
  }

  /** Decodes the blocks in a range. Starts late, because the ranges share one open file. */
  private static final class Blocks extends BulkInputStream {
    private final FileRange range;
    private @Nullable Decoder decoder;

    Blocks(FileRange range) {
      this.range = range;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      if (decoder == null) {
        decoder = new Decoder(new WithoutEmptyStreams(range));
      }
      int count;
      do {
        count = decoder.read(buffer, offset, length);
      } while (count < -1); // The end of a block.
      // The decoder also takes a read error between blocks for the end.
      if (count < 0 && range.read() >= 0) {
        throw new IOException("the bzip2 data could not be read to its end");
      }
      return count;
    }
  }

  /** Any number of empty streams may lie between two blocks, and would look like a damaged one. */
  private static final class WithoutEmptyStreams extends InputStream {
    /** What follows the B of such a stream; the third byte is the block size. */
    private static final byte[] REST = {
      'Z', 'h', 0, 0x17, 0x72, 0x45, 0x38, 0x50, (byte) 0x90, 0, 0, 0, 0
    };

    private final BufferedInputStream in;

    WithoutEmptyStreams(InputStream in) {
      this.in = new BufferedInputStream(in);
    }

    @Override
    public int read() throws IOException {
      int next = in.read();
      while (next == 'B' && skipRest()) {
        next = in.read();
      }
      return next;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return BulkInputStream.byteByByte(this, buffer, offset, length);
    }

    private boolean skipRest() throws IOException {
      in.mark(REST.length);
      for (int i = 0; i < REST.length; i++) {
        if (in.read() != (REST[i] & 0xFF) && i != 2) {
          in.reset();
          return false;
        }
      }
      return true;
    }
  }

  /** Hadoop's decoder, which on its own would pass over a block whose mark is damaged. */
  private static final class Decoder extends CBZip2InputStream {
    private long consumed;

    Decoder(InputStream in) throws IOException {
      super(in, SplittableCompressionCodec.READ_MODE.BYBLOCK);
    }

    @Override
    protected void updateProcessedByteCount(int count) {
      super.updateProcessedByteCount(count);
      consumed += count;
    }

    @Override
    public boolean skipToNextMarker(long marker, int bits) throws IOException {
      long before = consumed;
      boolean found = super.skipToNextMarker(marker, bits);
      if (consumed - before > LONGEST_GAP) {
        throw new IOException("the bzip2 data is damaged");
      }
      return found;
    }
  }
}
