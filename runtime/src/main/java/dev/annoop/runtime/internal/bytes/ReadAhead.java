package dev.annoop.runtime.internal.bytes;

import dev.annoop.runtime.internal.files.Futures;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.text.Sizes;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the next small pieces from remote file systems while the mapper works, in bounded memory.
 */
final class ReadAhead implements Closeable {
  private static final long LARGEST_PIECE = Sizes.MB;
  private static final long MOST_BYTES = 16 * Sizes.MB;
  private static final int MOST_PIECES = 64;
  private static final int THREADS = 16;

  /** Returns the work of fetching a piece, or null if it cannot be fetched ahead. */
  interface Fetcher {
    @Nullable Callable<FileRange> prepare(Piece piece) throws IOException;
  }

  private final Iterator<Piece> upcoming;
  private final Fetcher fetcher;
  private final Map<Piece, Future<FileRange>> fetching = new HashMap<>();
  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS, ReadAhead::daemon);
  private long bytes;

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

  /** The piece's bytes, or null if the caller must open it. Pieces are asked for in order. */
  @Nullable FileRange take(Piece piece) throws IOException {
    while (fetching.size() < MOST_PIECES && bytes < MOST_BYTES && upcoming.hasNext()) {
      Piece next = upcoming.next();
      Callable<FileRange> fetch = fetcher.prepare(next);
      if (fetch != null) {
        fetching.put(next, pool.submit(fetch));
        bytes += next.length;
      }
    }
    Future<FileRange> fetched = fetching.remove(piece);
    if (fetched == null) {
      return null;
    }
    bytes -= piece.length;
    return Futures.await(fetched);
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "annoop-read-ahead");
    thread.setDaemon(true);
    return thread;
  }
}
