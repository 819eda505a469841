package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.isolate.JdbcBridge;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.Placement;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** Hadoop's local runner: every task runs in this JVM, and shares its heap. */
final class LocalEngine extends Engine {
  /** The runner copies the configuration for every task, and keeps it until the job ends. */
  private static final long HEAP_PER_TASK = 128 * Sizes.KB;

  /** Unless the user says how many tasks run at once, each gets at least this. */
  private static final long HEAP_PER_THREAD = 400 * Sizes.MB;

  private final Heap heap = Heap.ofThisProcess();
  private @Nullable JdbcBridge jdbc;

  LocalEngine(Configuration conf) {
    super(conf);
  }

  @Override
  public void prepare(boolean detached) throws IOException {
    LocalDisk.useIn(conf);
    jdbc = JdbcBridge.open(conf);
    // The runner asks a mapred format for one split, whatever is configured.
    conf.set(MRJobConfig.NUM_MAPS, "1");
    if (detached) {
      throw new Refusal("--detach needs YARN: the local runner's tasks end with this process.");
    }
    // The runner links them into the working folder, and keeps quiet if a name is taken.
    for (Map.Entry<String, Path> shipped : CachedFiles.of(conf).entrySet()) {
      File link = new File(shipped.getKey());
      if (link.exists()
          && !UserPaths.identity(UserPaths.fromFile(link), conf)
              .equals(UserPaths.identity(shipped.getValue(), conf))) {
        throw Refusal.of(
            "Local tasks would read %s in place of the shipped %s. Run from another folder, or use"
                + " a @CacheFile field.",
            link.getAbsolutePath(), UserPaths.display(shipped.getValue()));
      }
    }
  }

  @Override
  public int mapSlots() {
    return threads(LocalJobRunner.LOCAL_MAX_MAPS, 0);
  }

  @Override
  public int reduceSlots() {
    return threads(LocalJobRunner.LOCAL_MAX_REDUCES, 0);
  }

  private int threads(String key, long sideFileHeap) {
    long affordable = (heap.bytes - sideFileHeap) / HEAP_PER_THREAD;
    int automatic = (int) Math.min(Runtime.getRuntime().availableProcessors(), affordable);
    return Math.max(1, conf.getInt(key, automatic));
  }

  @Override
  public long leastSplitCost() {
    return Sizes.MB;
  }

  @Override
  public long mostTasks() {
    return heap.bytes / 2 / HEAP_PER_TASK;
  }

  @Override
  public Heap heap(TaskType type) {
    return heap;
  }

  @Override
  Path unencryptedFolder() throws IOException {
    return UserPaths.fromFile(workspace.local());
  }

  /** The distributed cache will not do, since its links are in a working folder that jobs share. */
  @Override
  public String ship(Path file, @Nullable File unpacked) {
    return unpacked != null ? unpacked.getPath() : UserPaths.display(file);
  }

  @Override
  public Placement configure(
      Configuration job, int maps, int reducers, long largestSplit, long sideFileHeap)
      throws IOException {
    int mapsAtOnce = Math.min(maps, threads(LocalJobRunner.LOCAL_MAX_MAPS, sideFileHeap));
    int reducesAtOnce = Math.min(reducers, threads(LocalJobRunner.LOCAL_MAX_REDUCES, sideFileHeap));
    Placement placement =
        Placement.ofThisProcess(Math.max(1, mapsAtOnce), Math.max(1, reducesAtOnce));
    // Hadoop gives each task buffers as if it had the heap to itself.
    long free = heap.bytes - sideFileHeap;

    long perMap = free / placement.mapsAtOnce;
    // A split should be sorted in one go, but Hadoop's own collector clears all of this first.
    long wanted = Math.min(512 * Sizes.MB, largestSplit * 4 + 16 * Sizes.MB);
    // The buffer passes Hadoop's 100 MB only in a heap that the mapper is unlikely to need.
    long affordable = Math.min(perMap / 4, Math.max(100 * Sizes.MB, perMap / 8));

    Map<String, String> settings = new HashMap<>();
    settings.put(MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, "200");
    settings.put("io.file.buffer.size", "65536");

    settings.put(
        MRJobConfig.IO_SORT_MB,
        Long.toString(Math.max(1, Math.min(wanted, affordable) / Sizes.MB)));
    // Hadoop's own shuffle reads this, if the user names it.
    settings.put(
        MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES,
        Long.toString(free * 6 / 10 / placement.reducesAtOnce));

    settings.put(
        "mapreduce.jobtracker.staging.root.dir", new File(workspace.local(), "staging").getPath());
    settings.keySet().removeIf(key -> HadoopKeys.isSetByUser(conf, key));
    settings.put(MRConfig.LOCAL_DIR, scratchFolders());
    settings.put(LocalJobRunner.LOCAL_MAX_MAPS, Integer.toString(placement.mapsAtOnce));
    settings.put(LocalJobRunner.LOCAL_MAX_REDUCES, Integer.toString(placement.reducesAtOnce));
    settings.forEach(job::set);
    return placement;
  }

  /** The runner never removes its folders. */
  private String scratchFolders() throws IOException {
    if (!HadoopKeys.isSetByUser(conf, MRConfig.LOCAL_DIR)
        && !HadoopKeys.isSetByUser(conf, "hadoop.tmp.dir")) {
      return new File(workspace.local(), "tasks").getPath();
    }
    StringJoiner folders = new StringJoiner(",");
    for (String parent : conf.getTrimmedStrings(MRConfig.LOCAL_DIR)) {
      folders.add(workspace.localIn(new Path(parent).toUri().getPath()).getPath());
    }
    return folders.toString();
  }

  @Override
  public Submission submit(Job job, JobRuntime runtime)
      throws IOException, InterruptedException, ClassNotFoundException {
    return new LocalSubmission(job, runtime);
  }

  @Override
  public void close() throws IOException {
    IOUtils.closeStream(jdbc);
    super.close();
  }
}
