package dev.annoop.runtime.internal.hadoop;

import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobEndNotifier;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.apache.hadoop.mapreduce.lib.input.DelegatingMapper;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.service.launcher.IrqHandler;
import org.apache.hadoop.util.GenericOptionsParser;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The calls to Hadoop's private and unstable parts. On a Hadoop that lacks a class or a method, the
 * run ends with an error that names it. Without a private field, Annoop logs its name and leaves
 * Hadoop to its stock behaviour.
 */
public final class Internals {
  /** Receives what a cluster says of one task. */
  public interface TaskVisitor {
    void visit(TaskID id, boolean succeeded, long start, long end, Counters counters);
  }

  private Internals() {}

  /** Asks a cluster for the tasks of a job that have started. */
  public static void startedTasks(Job job, TaskVisitor visitor)
      throws IOException, InterruptedException {
    for (TaskType type : Arrays.asList(TaskType.MAP, TaskType.REDUCE)) {
      for (TaskReport task : job.getTaskReports(type)) {
        if (task.getStartTime() > 0) {
          visitor.visit(
              task.getTaskID(),
              task.getState().equals("SUCCEEDED"),
              task.getStartTime(),
              task.getFinishTime(),
              task.getTaskCounters());
        }
      }
    }
  }

  public static JobContext jobContext(Configuration conf, @Nullable JobID id) {
    return new JobContextImpl(conf, id);
  }

  /** With a task, the context reports its progress and counters through that. */
  public static TaskAttemptContext taskContext(
      Configuration conf, TaskAttemptID id, @Nullable TaskAttemptContext task) {
    return task == null
        ? new TaskAttemptContextImpl(conf, id)
        : new TaskAttemptContextImpl(conf, id, new ContextStatus(task, null));
  }

  /** A context for sampling. It reports progress through the task, and discards counters. */
  public static MapContext<Object, Object, Object, Object> trialContext(
      Configuration conf,
      TaskAttemptContext task,
      @Nullable RecordReader<Object, Object> in,
      @Nullable RecordWriter<Object, Object> out,
      OutputCommitter committer,
      InputSplit split) {
    return new MapContextImpl<>(
        conf,
        task.getTaskAttemptID(),
        in,
        out,
        committer,
        new ContextStatus(task, new Counters()),
        split);
  }

  /** The mapper for a split. {@code MultipleInputs} keeps the real one there. */
  public static Class<?> mapperFor(Class<?> declared, Supplier<InputSplit> split) {
    return declared != DelegatingMapper.class
        ? declared
        : (Class<?>) field(split.get().getClass(), split.get(), "mapperClass").orElse(declared);
  }

  /** The flag that ends a task's reporting thread. Other contexts get a flag that nothing reads. */
  public static AtomicBoolean doneFlag(TaskAttemptContext context) {
    return reporter(context)
        .flatMap(reporter -> field(Task.TaskReporter.class, reporter, "this$0"))
        .flatMap(task -> field(Task.class, task, "taskDone"))
        .map(AtomicBoolean.class::cast)
        .orElseGet(AtomicBoolean::new);
  }

  /**
   * Says that a task is alive, cheaply enough for each record: it sets Hadoop's flag only if unset.
   */
  public static Progressable liveness(TaskAttemptContext context) {
    return reporter(context)
        .flatMap(reporter -> field(Task.TaskReporter.class, reporter, "progressFlag"))
        .map(AtomicBoolean.class::cast)
        .<Progressable>map(
            flag ->
                () -> {
                  if (!flag.get()) {
                    flag.set(true);
                  }
                })
        .orElse(context);
  }

  private static Optional<Object> reporter(TaskAttemptContext context) {
    Class<?> mapred = org.apache.hadoop.mapred.TaskAttemptContextImpl.class;
    return field(
            mapred.isInstance(context) ? mapred : TaskAttemptContextImpl.class, context, "reporter")
        .filter(Task.TaskReporter.class::isInstance);
  }

  /** Lets a configuration with Hadoop's own class loader find a class of the job's jar. */
  public static void showToHadoop(Class<?> type) {
    Configuration plain = new Configuration(false);
    plain.setClassLoader(Configuration.class.getClassLoader());
    if (plain.getClassByNameOrNull(type.getName()) == null) {
      Map<ClassLoader, Map<String, WeakReference<Class<?>>>> caches =
          Classes.erased(field(Configuration.class, null, "CACHE_CLASSES").orElseGet(HashMap::new));
      synchronized (caches) {
        caches
            .getOrDefault(plain.getClassLoader(), new HashMap<>())
            .put(type.getName(), new WeakReference<>(type));
      }
    }
  }

  /** Reads a private field. The target is null for a static one. */
  public static Optional<Object> field(Class<?> owner, @Nullable Object target, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return Optional.ofNullable(field.get(target));
    } catch (ReflectiveOperationException | RuntimeException e) {
      warnOfMissing(owner.getName() + "." + name);
      return Optional.empty();
    }
  }

  /** Whether this Hadoop has all of these classes. */
  public static boolean has(Configuration conf, String... classes) {
    Optional<String> missing =
        Stream.of(classes).filter(name -> conf.getClassByNameOrNull(name) == null).findFirst();
    missing.ifPresent(Internals::warnOfMissing);
    return !missing.isPresent();
  }

  private static void warnOfMissing(String part) {
    LoggerFactory.getLogger(Internals.class)
        .warn("This Hadoop lacks {}, so Annoop leaves that work to Hadoop's own classes.", part);
  }

  /**
   * Adds 1 to a counter that only one thread uses. Hadoop's own increment looks at the counter's
   * name each time.
   */
  public static void count(Counter counter) {
    counter.setValue(counter.getValue() + 1);
  }

  /** Asking Hadoop by name would create the counter, and could pass its limit. */
  public static long counterValue(Counters counters, String group, String name) {
    for (CounterGroup each : counters) {
      for (Counter counter : each) {
        if (each.getName().equals(Limits.filterGroupName(group))
            && counter.getName().equals(Limits.filterCounterName(name))) {
          return counter.getValue();
        }
      }
    }
    return 0;
  }

  /** A plain copy would share the credentials, and YARN cancels a job's tokens when it ends. */
  public static JobConf copyWithOwnCredentials(Configuration conf) {
    JobConf copy = Classes.copy(conf);
    copy.setCredentials(new Credentials(copy.getCredentials()));
    return copy;
  }

  public static FileSystem @Nullable [] mounts(FileSystem view) {
    return view.getChildFileSystems();
  }

  public static int mostCounters() {
    return Limits.getCountersMax();
  }

  public static void applyGenericOptions(Configuration conf, List<String> options)
      throws IOException {
    new GenericOptionsParser(conf, options.toArray(new String[0]));
  }

  public static void onHangUp(Runnable handler) {
    new IrqHandler("HUP", signal -> handler.run()).bind();
  }

  public static Path stagingArea(Configuration conf) throws IOException {
    return MRApps.getStagingAreaDir(conf, UserGroupInformation.getCurrentUser().getShortUserName());
  }

  public static long containerMegabytes(Configuration conf, TaskType type) {
    return Classes.jobConf(conf).getMemoryRequired(type);
  }

  /** Negative if the task's options state no heap. */
  public static int heapMegabytes(Configuration conf, TaskType type) {
    return JobConf.parseMaximumHeapSizeMB(Classes.jobConf(conf).getTaskJavaOpts(type));
  }

  /** Fails if the target exists, where {@code FileSystem.rename} would move the source into it. */
  public static void rename(FileSystem fs, Path from, Path to) throws IOException {
    FileUtil.rename(fs, from, to, Options.Rename.NONE);
  }

  /** Sends the end notification that a job of this id would have sent, had it failed. */
  public static void notifyFailure(Configuration conf, String jobId) {
    org.apache.hadoop.mapred.JobStatus status =
        new org.apache.hadoop.mapred.JobStatus(
            org.apache.hadoop.mapred.JobID.forName(jobId),
            0,
            0,
            org.apache.hadoop.mapred.JobStatus.FAILED,
            "",
            "",
            "",
            "");
    JobEndNotifier.localRunnerNotification(Classes.copy(conf), status);
  }

  /** All that has been flushed to an HDFS file that is open for writing, or -1 if it is closed. */
  public static long flushedLength(FileSystem hdfs, FileStatus located) throws IOException {
    LocatedBlocks blocks =
        located instanceof HdfsLocatedFileStatus
            ? ((HdfsLocatedFileStatus) located).getLocatedBlocks()
            : null;
    if (blocks == null || !blocks.isUnderConstruction()) {
      return -1;
    }
    try (FSDataInputStream in = hdfs.open(located.getPath())) {
      return ((HdfsDataInputStream) in).getVisibleLength();
    }
  }
}
