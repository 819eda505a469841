package dev.annoop.runtime.internal.input.bytes;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Prefetches small remote pieces while the mapper works, in bounded memory. */
final class ReadAhead implements Closeable {
  private static final long LARGEST_PIECE = Sizes.MB;
  private static final long MOST_BYTES = 16 * Sizes.MB;
  private static final int MOST_PIECES = 64;
  private static final int THREADS = 16;

  /** Returns the work of fetching a piece, or null if it cannot be fetched ahead. */
  interface Fetcher {
    @Nullable Callable<@Nullable Fetched> prepare(Piece piece) throws IOException;
  }

  /** A piece's bytes, and where they start in its file. */
  static final class Fetched {

    final byte[] bytes;
    final long offset;

    private Fetched(byte[] bytes, long offset) {
      this.bytes = bytes;
      this.offset = offset;
    }

    /** Returns null for a chunk whose last record runs on for too long to hold. */
    static @Nullable Fetched of(InputStream in, long offset, Piece piece) throws IOException {
      byte[] bytes =
          Streams.readAll(
              in, piece.length, piece.length + (piece.isWholeFile() ? 0 : 16 * Sizes.KB));
      return bytes == null ? null : new Fetched(bytes, offset);
    }
  }

  private final Iterator<Piece> upcoming;
  private final Fetcher fetcher;
  private final Map<Piece, Future<@Nullable Fetched>> fetching = new HashMap<>();
  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS, Futures::daemon);
  private long bytes;
  private @Nullable Piece current;
  private @Nullable Future<@Nullable Fetched> ofCurrent;

  ReadAhead(List<Piece> pieces, Fetcher fetcher) {
    this.fetcher = fetcher;
    this.upcoming =
        pieces.stream()
            .filter(
                piece ->
                    pieces.size() > 1
                        && piece.length <= LARGEST_PIECE
                        && !UserPaths.isLocal(piece.path))
            .iterator();
  }

  /**
   * The piece's bytes, or null if the caller must open it. Pieces are asked for in order, each
   * perhaps twice.
   */
  @Nullable Fetched take(Piece piece) throws IOException {
    if (piece != current) {
      current = piece;
      ofCurrent = start(piece);
    }
    return ofCurrent == null ? null : Futures.await(ofCurrent);
  }

  private @Nullable Future<@Nullable Fetched> start(Piece piece) throws IOException {
    while (fetching.size() < MOST_PIECES && bytes < MOST_BYTES && upcoming.hasNext()) {
      Piece next = upcoming.next();
      Callable<@Nullable Fetched> fetch = fetcher.prepare(next);
      if (fetch != null) {
        fetching.put(next, pool.submit(fetch));
        bytes += next.length;
      }
    }
    Future<@Nullable Fetched> fetched = fetching.remove(piece);
    bytes -= fetched == null ? 0 : piece.length;
    return fetched;
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
