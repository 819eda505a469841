package dev.annoop.runtime.internal.compression;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads concatenated compressed streams, and skips any zero padding after each. */
final class JoinedStreams extends BulkInputStream {
  /** Opens one stream, which must leave the bytes after its end unread. */
  interface Opener {
    InputStream open(InputStream in) throws IOException;
  }

  private final BufferedInputStream in;
  private final Opener opener;
  private InputStream current;

  JoinedStreams(BufferedInputStream in, Opener opener) throws IOException {
    this.in = in;
    this.opener = opener;
    this.current = opener.open(in);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count;
    while ((count = current.read(buffer, offset, length)) < 0 && skipZeros(in)) {
      current = opener.open(in);
    }
    return count;
  }

  /** Returns whether anything follows them. */
  static boolean skipZeros(BufferedInputStream in) throws IOException {
    int next;
    do {
      in.mark(1);
      next = in.read();
    } while (next == 0);
    in.reset();
    return next > 0;
  }

  @Override
  public void close() throws IOException {
    current.close();
    in.close();
  }
}
