package dev.annoop.runtime.internal.job;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.sidefile.SideFiles;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.Streams;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One Hadoop job in this process. Hadoop hands its plug-ins nothing but a configuration, and that
 * leads here: to the client's own object under the local runner, and to an unpacked plan on a
 * cluster.
 */
public final class JobRuntime implements Closeable {
  public static final String ID_KEY = "annoop.job";

  /** The plan holds the options' values, and job.xml is on show in the history server. */
  private static final Text PLAN_SECRET = new Text("annoop.plan");

  private static final Map<String, JobRuntime> LIVE = new ConcurrentHashMap<>();

  private static final long LARGEST_NOTE = 16 * Sizes.MB;

  public final String id;
  public final TaskPlan plan;

  /** Held while the job commits or aborts, so that a local client waits for that to end. */
  public final Object commitLock = new Object();

  final SideFiles sideFiles;
  final Map<String, TaskRuntime> tasks = new ConcurrentHashMap<>();

  private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();
  private final Map<String, byte[]> notes = new ConcurrentHashMap<>();
  private final Workers workers;
  private final ClassLoader clientLoader = Thread.currentThread().getContextClassLoader();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private volatile boolean stopped;

  private JobRuntime(String id, TaskPlan plan, SideFiles sideFiles) {
    this.id = id;
    this.plan = plan;
    this.sideFiles = sideFiles;
    this.workers = new Workers(plan);
  }

  /** Opens the job on the client. Tasks in the same process find the side files loaded. */
  public static JobRuntime open(TaskPlan plan, SideFiles sideFiles) {
    JobRuntime job = new JobRuntime(UUID.randomUUID().toString(), plan, sideFiles);
    LIVE.put(job.id, job);
    return job;
  }

  /** Sends the plan to tasks in other processes, among the job's credentials. */
  public static void send(TaskPlan plan, Job job) throws IOException {
    job.getCredentials().addSecretKey(PLAN_SECRET, JavaSerializer.pack(plan));
  }

  public static JobRuntime of(Configuration conf) {
    return LIVE.computeIfAbsent(
        conf.get(ID_KEY),
        id -> {
          try {
            byte[] plan =
                UserGroupInformation.getCurrentUser().getCredentials().getSecretKey(PLAN_SECRET);
            if (plan == null) {
              throw new InterruptedIOException("The job has stopped");
            }
            return new JobRuntime(
                id,
                JavaSerializer.unpack(plan, TaskPlan.class, conf.getClassLoader()),
                new SideFiles());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** The plan, with the user's classes as this configuration's task has them. */
  public static TaskPlan planOf(Configuration conf) {
    return of(conf).workers.plan(conf.getClassLoader());
  }

  /**
   * Where tasks run at once in one JVM, gives a task that is starting its thread's own classes.
   * Does nothing for any other context.
   */
  public static void isolate(TaskAttemptContext context) throws IOException {
    Configuration conf = context.getConfiguration();
    JobRuntime job = of(conf);
    if (job.plan.placement.isolatesTasks()
        && TaskRuntime.attemptOf(conf) == null
        && context.getTaskAttemptID().toString().equals(conf.get(MRJobConfig.TASK_ATTEMPT_ID))) {
      job.workers.assign(context);
    }
  }

  /** The class name that one of Hadoop's keys had before a stand-in took its place. */
  public static String replaced(String key, Configuration conf) {
    return requireNonNull(of(conf).plan.replaced.get(key), key);
  }

  /** The one object of a class that all of the job's tasks in this process share. */
  public <T> T shared(Class<T> type, Supplier<T> first) {
    return type.cast(shared.computeIfAbsent(type, unused -> first.get()));
  }

  /**
   * Leaves a few bytes for the client, if one is waiting. They are lost if they cannot be written.
   */
  public void leaveNote(String name, byte[] content, Configuration conf) {
    if (plan.placement.sharesJvm) {
      notes.put(name, content);
    } else if (plan.placement.clientFolder != null) {
      Path file = new Path(new Path(plan.placement.clientFolder, id), name);
      try (OutputStream out = file.getFileSystem(conf).create(file)) {
        out.write(content);
      } catch (IOException | RuntimeException e) {
        LoggerFactory.getLogger(getClass()).warn("Cannot leave the note {}", file, e);
      }
    }
  }

  /** Returns to the client the notes whose names start with the prefix. */
  public NavigableMap<String, byte[]> notes(String prefix, Configuration conf) throws IOException {
    NavigableMap<String, byte[]> found = new TreeMap<>(notes);
    found.keySet().removeIf(name -> !name.startsWith(prefix));
    if (plan.placement.clientFolder != null) {
      Path folder = new Path(plan.placement.clientFolder, id);
      FileOps store = new FileOps(folder, conf);
      for (FileStatus file : store.list(folder, name -> name.startsWith(prefix))) {
        try (InputStream in = store.open(file.getPath())) {
          byte[] content = Streams.readAll(in, file.getLen(), LARGEST_NOTE);
          if (content != null) {
            found.put(file.getPath().getName(), content);
          }
        }
      }
    }
    return found;
  }

  /** Returns the tasks that have started in this process. */
  public Collection<TaskRuntime> tasks() {
    return tasks.values();
  }

  /** The local runner runs on after a failure, and cannot stop a task. */
  public void checkRunning() throws InterruptedIOException {
    if (stopped) {
      throw new InterruptedIOException("The job has stopped");
    }
  }

  public void stop() {
    stopped = true;
  }

  /** Keeps the first failure, which the local runner would forget, and stops the other tasks. */
  public void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
    stop();
  }

  /** Returns the first failure, in classes that the client can catch if it can be serialised. */
  public @Nullable Throwable failure() {
    Throwable first = failure.get();
    try {
      return first == null || !plan.placement.isolatesTasks()
          ? first
          : JavaSerializer.unpack(JavaSerializer.pack(first), Throwable.class, clientLoader);
    } catch (IOException e) {
      return first;
    }
  }

  public boolean hasLiveTasks() {
    return tasks.values().stream().anyMatch(TaskRuntime::isLive);
  }

  @Override
  public void close() {
    LIVE.remove(id);
    shared.clear();
    tasks.values().forEach(TaskRuntime::discard);
    workers.close();
  }
}
