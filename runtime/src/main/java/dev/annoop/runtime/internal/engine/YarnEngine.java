package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.Placement;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** Runs a job on YARN, where each task has its own JVM and cannot see the client's files. */
final class YarnEngine extends Engine {

  private static final int FEW_TASKS = 100;

  private final Map<String, List<String>> shipped = new HashMap<>();
  private int links;
  private @Nullable Path staging;

  YarnEngine(Configuration conf) {
    super(conf);
  }

  @Override
  public int mapSlots() throws IOException {
    long memory = Math.max(1, Internals.containerMegabytes(conf, TaskType.MAP));
    int cores = Math.max(1, conf.getInt(MRJobConfig.MAP_CPU_VCORES, 1));
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(conf);
      yarn.start();
      long containers = 0;
      long clusterMemory = 0;
      for (NodeReport node : yarn.getNodeReports(NodeState.RUNNING)) {
        Resource size = node.getCapability();
        long used = node.getUsed() == null ? 0 : node.getUsed().getMemorySize();
        clusterMemory += size.getMemorySize();
        containers +=
            Math.max(
                0,
                Math.min((size.getMemorySize() - used) / memory, size.getVirtualCores() / cores));
      }
      // The application master takes one.
      return (int) Math.max(1, Math.min(containers, roomInQueue(yarn, clusterMemory) / memory) - 1);
    } catch (YarnException e) {
      throw new IOException("Cannot ask YARN for the size of the cluster", e);
    }
  }

  /** The megabytes that the job's queue may still take. */
  private long roomInQueue(YarnClient yarn, long clusterMemory) {
    QueueInfo queue;
    try {
      queue = yarn.getQueueInfo(conf.get(MRJobConfig.QUEUE_NAME, "default"));
    } catch (YarnException | IOException e) {
      // A placement rule may choose or create the queue at submission.
      return clusterMemory;
    }
    if (queue == null || queue.getQueueStatistics() == null) {
      return clusterMemory;
    }
    // Only the capacity scheduler states a queue's ceiling in every version.
    QueueConfigurations limits =
        queue.getQueueConfigurations() == null ? null : queue.getQueueConfigurations().get("");
    double share = limits == null ? 1 : limits.getAbsoluteMaxCapacity();
    return Math.round(share * clusterMemory) - queue.getQueueStatistics().getAllocatedMemoryMB();
  }

  @Override
  public long leastSplitCost() {
    return 32 * Sizes.MB;
  }

  @Override
  public long mostTasks() {
    return Long.MAX_VALUE;
  }

  @Override
  public Heap heap(TaskType type) {
    String task = type == TaskType.MAP ? "map" : "reduce";
    int megabytes = Internals.heapMegabytes(conf, type);
    return new Heap(
        megabytes > 0 ? megabytes * Sizes.MB : Runtime.getRuntime().maxMemory(),
        "Raise mapreduce."
            + task
            + ".memory.mb, and -Xmx in mapreduce."
            + task
            + ".java.opts if it is set");
  }

  /** It is in the user's staging area, which is private. The first task to write there makes it. */
  @Override
  Path unencryptedFolder() throws IOException {
    if (staging == null) {
      Path area = Internals.stagingArea(conf);
      staging =
          area.getFileSystem(conf).makeQualified(new Path(area, "annoop-" + UUID.randomUUID()));
    }
    return staging;
  }

  /** YARN localises files without the job's credentials, from a comma-separated list. */
  @Override
  public boolean canFetch(Path file) throws IOException {
    return !UserPaths.isLocal(file.toString())
        && FileUtil.compareFs(file.getFileSystem(conf), FileSystem.get(conf))
        && file.toUri().getPath().matches("[A-Za-z0-9._/=-]*");
  }

  @Override
  public String ship(Path file, @Nullable File unpacked) throws IOException {
    String link = "annoop-" + links++ + "-" + file.getName();
    Path source = file;
    String key = unpacked != null ? "tmparchives" : "tmpfiles";
    Path encrypted = zone.path();
    if (encrypted != null && UserPaths.isLocal(file.toString())) {
      source = new Path(encrypted, link);
      encrypted.getFileSystem(conf).copyFromLocalFile(file, source);
      key = unpacked != null ? MRJobConfig.CACHE_ARCHIVES : MRJobConfig.CACHE_FILES;
    } else if (UserPaths.isLocal(file.toString())) {
      // Hadoop copies it to the job's staging folder, under a name that must be its own there.
      java.nio.file.Path copy = UserPaths.toFile(file.toString()).toPath();
      source = UserPaths.fromFile(Files.move(copy, copy.resolveSibling(link)).toFile());
    }
    filesIn(key).add(uri(source) + "#" + link);
    return link;
  }

  private List<String> filesIn(String key) {
    return shipped.computeIfAbsent(key, unused -> new ArrayList<>(conf.getStringCollection(key)));
  }

  private static String uri(Path file) {
    return file.toUri().toASCIIString().replace(",", "%2C");
  }

  @Override
  public Placement configure(
      Configuration job, int maps, int reducers, long largestSplit, long sideFileHeap)
      throws IOException {
    // The client may have the runtime on its class path, where the job's jar lacks it.
    JobConf probe = new JobConf(false);
    probe.setJarByClass(Engine.class);
    String jar = probe.getJar();
    if (jar != null
        && !jar.equals(conf.get(MRJobConfig.JAR))
        && filesIn("tmpjars").stream()
            .noneMatch(other -> other.endsWith("/" + new File(jar).getName()))) {
      filesIn("tmpjars").add(uri(UserPaths.fromFile(new File(jar))));
    }
    if (maps + (long) reducers <= FEW_TASKS
        && !job.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)) {
      // The master of a small job has too little work to repay the optimising compiler, and each
      // wave of tasks waits for its heartbeat.
      HadoopKeys.suggest(job, MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, "-XX:TieredStopAtLevel=1");
      HadoopKeys.suggest(job, MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS, "250");
    }
    shipped.forEach((key, uris) -> job.set(key, String.join(",", uris)));
    String notes = new Path(sharedFolder(), "notes").toString();
    return Placement.ofCluster(heap(TaskType.MAP), heap(TaskType.REDUCE), notes);
  }

  @Override
  public Submission submit(Job job, JobRuntime runtime)
      throws IOException, InterruptedException, ClassNotFoundException {
    job.submit();
    return new YarnSubmission(job, runtime);
  }

  @Override
  public void close() throws IOException {
    super.close();
    if (staging != null) {
      staging.getFileSystem(conf).delete(staging, true);
    }
  }
}
