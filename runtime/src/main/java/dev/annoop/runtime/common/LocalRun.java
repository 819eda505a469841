package dev.annoop.runtime.common;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/**
 * Links a driver to its tasks under the local runner, which forgets their exceptions, runs on after
 * a failure and cannot stop a task. The runner's threads inherit the link from the submitting
 * thread.
 */
public final class LocalRun {
  private static final InheritableThreadLocal<LocalRun> CURRENT = new InheritableThreadLocal<>();

  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private final Set<Thread> taskThreads = ConcurrentHashMap.newKeySet();
  private volatile boolean stopped;

  /** Submits a job whose tasks will find this run. */
  public void submit(Job job) throws IOException, InterruptedException, ClassNotFoundException {
    CURRENT.set(this);
    try {
      job.submit();
    } finally {
      CURRENT.remove();
    }
  }

  /** Called by a task. On a cluster it gets a run that nobody watches. */
  public static LocalRun enter() throws InterruptedIOException {
    LocalRun run = CURRENT.get();
    if (run == null) {
      return new LocalRun();
    }
    // A combiner may run on Hadoop's spill thread, a daemon that outlives a failed task.
    if (!Thread.currentThread().isDaemon()) {
      run.taskThreads.add(Thread.currentThread());
    }
    run.checkRunning();
    return run;
  }

  public void checkRunning() throws InterruptedIOException {
    if (stopped) {
      throw new InterruptedIOException("The job has stopped");
    }
  }

  /** Keeps the first failure, and stops the other tasks. */
  public <T extends Throwable> T fail(T cause) {
    failure.compareAndSet(null, cause);
    stop();
    return cause;
  }

  public @Nullable Throwable failure() {
    return failure.get();
  }

  public void stop() {
    stopped = true;
  }

  public boolean hasLiveTasks() {
    // A thread inside System.exit is waiting for the driver.
    return taskThreads.stream()
        .anyMatch(
            thread ->
                thread.isAlive()
                    && Arrays.stream(thread.getStackTrace())
                        .noneMatch(frame -> frame.getClassName().equals("java.lang.Shutdown")));
  }
}
