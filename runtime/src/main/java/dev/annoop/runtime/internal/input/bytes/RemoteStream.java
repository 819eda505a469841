package dev.annoop.runtime.internal.input.bytes;

import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A remote file, whose store's failures can be told from those of whatever decodes it. */
public final class RemoteStream extends FSInputStream {
  private final FSDataInputStream in;

  private RemoteStream(FSDataInputStream in) {
    this.in = in;
  }

  /** The buffer is no larger than the piece, so that a sample's windows read little else. */
  public static FSDataInputStream open(FileSystem fs, Piece piece) throws IOException {
    int buffer = (int) Math.max(4 * Sizes.KB, Math.min(64 * Sizes.KB, piece.length));
    return new FSDataInputStream(
        new RemoteStream(ask(() -> fs.open(new Path(piece.path), buffer))));
  }

  private interface Call<T> {
    T run() throws IOException;
  }

  private static <T> T ask(Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (IOException | RuntimeException e) {
      throw StoreFailure.unlessOfFile(e);
    }
  }

  @Override
  public int read() throws IOException {
    return ask(in::read);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    return ask(() -> in.read(buffer, offset, length));
  }

  @Override
  public int read(long position, byte[] buffer, int offset, int length) throws IOException {
    return ask(() -> in.read(position, buffer, offset, length));
  }

  @Override
  public void seek(long position) throws IOException {
    try {
      in.seek(position);
    } catch (EOFException shorterThanListed) {
      throw shorterThanListed;
    } catch (IOException | RuntimeException e) {
      throw StoreFailure.unlessOfFile(e);
    }
  }

  @Override
  public long getPos() throws IOException {
    return in.getPos();
  }

  @Override
  public boolean seekToNewSource(long position) {
    return false;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
