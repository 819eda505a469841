package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.report.RunRecord;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/**
 * Holds the JVM's exit on Ctrl-C or SIGTERM until the run has killed its job and cleaned up, and
 * lets the run go on after a hang-up.
 */
public final class Interruption implements AutoCloseable {
  /** Above the hooks that close file systems and delete the unpacked job jar. */
  private static final int PRIORITY = 50;

  private static final int PATIENCE_SECONDS = 60;
  private static final int HUNG_UP = 129;
  private static final AtomicInteger RUNS = new AtomicInteger();
  private static final AtomicBoolean HANDLES_HANG_UP = new AtomicBoolean();

  private final CountDownLatch ended = new CountDownLatch(1);
  private final Runnable hook = this::holdExit;
  private final Runnable lastHook = this::correctExitCode;
  private final boolean ownsProcess;
  private volatile boolean watching;
  private volatile boolean requested;
  private volatile @Nullable String exitCaller;

  /** Whether a signal, an interrupt or the cluster has stopped the run. */
  private boolean killed;

  /** Only a run that the process exists for may change its signals and its exit code. */
  public Interruption(boolean ownsProcess) {
    this.ownsProcess = ownsProcess;
  }

  /** From here on there is something to clean up. */
  public void watch() {
    if (watching) {
      return;
    }
    watching = true;
    RUNS.incrementAndGet();
    ShutdownHookManager.get().addShutdownHook(hook, PRIORITY, PATIENCE_SECONDS, TimeUnit.SECONDS);
    if (ownsProcess) {
      ShutdownHookManager.get().addShutdownHook(lastHook, Integer.MIN_VALUE / 2);
      handleHangUp();
    }
  }

  private static void handleHangUp() {
    try {
      if (!HANDLES_HANG_UP.getAndSet(true)) {
        Internals.onHangUp(Interruption::hangUp);
      }
    } catch (IllegalArgumentException e) {
      // Windows has no such signal, and -Xrs keeps it from Java.
    }
  }

  private static void hangUp() {
    if (RUNS.get() == 0) {
      System.exit(HUNG_UP);
    }
  }

  private void holdExit() {
    Thread.getAllStackTraces().values().forEach(this::noteExitCaller);
    requested = true;

    try {
      ended.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A signal ends the JVM by another way. */
  private void noteExitCaller(StackTraceElement[] frames) {
    for (int i = 0; i + 1 < frames.length; i++) {
      if (frames[i].getMethodName().equals("exit")
          && frames[i].getClassName().matches("java\\.lang\\.(System|Runtime)")) {
        exitCaller = frames[i + 1].toString();
      }
    }
  }

  /** A task may have called {@code System.exit(0)}, but the job has not succeeded. */
  private void correctExitCode() {
    if (exitCaller != null) {
      Runtime.getRuntime().halt(1);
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

  /**
   * Notes that the run was stopped from outside. The user's own call to {@code System.exit} is a
   * failure.
   */
  public void noteKill() {
    killed = exitCaller == null;
  }

  /** How a run has ended that has thrown this. */
  public RunRecord.Status statusOf(JobException failure) {
    if (killed) {
      return RunRecord.Status.KILLED;
    }
    return failure.isRefusal() ? RunRecord.Status.REFUSED : RunRecord.Status.FAILED;
  }

  public static boolean isInterrupt(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof InterruptedException || isInterrupt(failure.getCause()));
  }

  /** What stopped the run, to follow the job's name. */
  String describe() {
    return exitCaller == null
        ? "was interrupted."
        : "failed: System.exit was called at " + exitCaller + ".";
  }

  @Override
  public void close() {
    ended.countDown();
    if (watching) {
      RUNS.decrementAndGet();
      if (!ShutdownHookManager.get().isShutdownInProgress()) {
        ShutdownHookManager.get().removeShutdownHook(hook);
        ShutdownHookManager.get().removeShutdownHook(lastHook);
      }
    }
  }
}
