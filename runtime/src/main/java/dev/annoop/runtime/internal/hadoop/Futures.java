package dev.annoop.runtime.internal.hadoop;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Waits for background I/O as if it had run on the calling thread. */
public final class Futures {
  /** A piece of I/O. */
  public interface Work {
    void run() throws IOException;
  }

  private Futures() {}

  /** For work that must not keep the JVM alive. */
  public static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "annoop-worker");
    thread.setDaemon(true);
    return thread;
  }

  public static <T> T await(Future<T> future) throws IOException {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("Interrupted", e);
    } catch (ExecutionException e) {
      throw causeOf(e);
    }
  }

  /** Runs the work on up to so many threads. Throws the first failure once all of it has ended. */
  public static void runAll(List<Work> work, int threads) throws IOException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      CompletableFuture<?>[] all =
          work.stream()
              .map(one -> CompletableFuture.runAsync(() -> run(one), pool))
              .toArray(CompletableFuture<?>[]::new);
      // An interrupt does not end this wait, so that a rollback never races with the work.
      CompletableFuture.allOf(all).join();
    } catch (CompletionException e) {
      throw causeOf(e);
    } finally {
      pool.shutdown();
    }
  }

  private static void run(Work work) {
    try {
      work.run();
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  private static IOException causeOf(Exception wrapper) {
    Throwable cause = wrapper.getCause();
    return cause instanceof IOException ? (IOException) cause : new IOException(cause);
  }
}
