package dev.annoop.runtime.internal.compression;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.io.compress.Decompressor;

/**
 * Hadoop's block form of Snappy and LZ4. Its own stream ends, without a word, at an empty block or
 * wherever the data is cut.
 */
final class HadoopBlocks extends BulkInputStream {
  /** Far above the 256 KB that Hadoop writes, and far below a heap. */
  private static final int LARGEST_CHUNK = 16 << 20;

  private final DataInputStream in;
  private final Decompressor decompressor;

  private byte[] chunk = {};
  private long leftInBlock;

  HadoopBlocks(BufferedInputStream in, Decompressor decompressor) {
    this.in = new DataInputStream(in);
    this.decompressor = decompressor;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    try {
      while (leftInBlock == 0) {
        in.mark(1);
        if (in.read() < 0) {
          return -1;
        }
        in.reset();
        leftInBlock = Integer.toUnsignedLong(in.readInt());
      }
      int count;
      while ((count = decompressor.decompress(buffer, offset, length)) == 0 && length > 0) {
        if (decompressor.needsInput() || decompressor.finished()) {
          readChunk();
        }
      }
      leftInBlock -= count;
      if (leftInBlock < 0) {
        throw new IOException("the compressed data is damaged");
      }
      return count;
    } catch (EOFException e) {
      throw new IOException("the compressed data is cut short", e);
    }
  }

  private void readChunk() throws IOException {
    int size = in.readInt();
    if (size <= 0 || size > LARGEST_CHUNK) {
      throw new IOException("the compressed data is damaged, or not in Hadoop's block form");
    }
    chunk = size > chunk.length ? new byte[size] : chunk;
    in.readFully(chunk, 0, size);
    decompressor.setInput(chunk, 0, size);
  }

  @Override
  public void close() throws IOException {
    decompressor.end();
    in.close();
  }
}
