package dev.annoop.runtime.driver;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.ShutdownHookManager;

/** Holds the JVM's exit on Ctrl-C or SIGTERM until the run has killed its job and cleaned up. */
final class Interruption implements AutoCloseable {
  /** Above the hooks that close file systems and delete the unpacked job jar. */
  private static final int PRIORITY = 50;

  private static final int PATIENCE_SECONDS = 60;

  private final CountDownLatch ended = new CountDownLatch(1);
  private final Runnable hook = this::holdExit;
  private volatile boolean watching;
  private volatile boolean requested;

  /** From here on there is something to clean up. */
  void watch() {
    watching = true;
    ShutdownHookManager.get().addShutdownHook(hook, PRIORITY, PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  private void holdExit() {
    requested = true;
    try {
      ended.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void check() throws InterruptedException {
    if (requested) {
      throw new InterruptedException();
    }
  }

  boolean isRequested() {
    return requested;
  }

  @Override
  public void close() {
    ended.countDown();
    if (watching && !ShutdownHookManager.get().isShutdownInProgress()) {
      ShutdownHookManager.get().removeShutdownHook(hook);
    }
  }
}
