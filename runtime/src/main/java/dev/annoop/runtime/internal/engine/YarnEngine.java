package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.bytes.Codecs;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.files.Workspace;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.Site;
import dev.annoop.runtime.internal.task.JobRuntime;
import dev.annoop.runtime.internal.text.Sizes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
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
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ClassUtil;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/**
 * A cluster: each task has a JVM of its own, on a machine that knows nothing of the client's files.
 */
final class YarnEngine implements Engine {
  private final Configuration conf;
  private final ZoneFolder zone;
  private final Workspace workspace = new Workspace();
  private final Map<String, List<String>> shipped = new HashMap<>();
  private int links;
  private @Nullable Path staging;
  private @Nullable Codecs codecs;

  YarnEngine(Configuration conf) {
    this.conf = conf;
    this.zone = new ZoneFolder(conf);
  }

  @Override
  public Map<String, String> earlySettings() {
    return Collections.emptyMap();
  }

  @Override
  public void check(boolean detached, Map<String, Path> linked) {}

  @Override
  public int mapSlots() throws IOException {
    long memory = Math.max(1, Classes.jobConf(conf).getMemoryRequired(TaskType.MAP));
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
  public boolean hasLocality() {
    return true;
  }

  @Override
  public long mostTasks() {
    return Long.MAX_VALUE;
  }

  @Override
  public Heap heap(TaskType type) {
    String task = type == TaskType.MAP ? "map" : "reduce";
    int megabytes = JobConf.parseMaximumHeapSizeMB(Classes.jobConf(conf).getTaskJavaOpts(type));
    return new Heap(
        megabytes > 0 ? megabytes * Sizes.MB : Runtime.getRuntime().maxMemory(),
        "Raise mapreduce."
            + task
            + ".memory.mb, and -Xmx in mapreduce."
            + task
            + ".java.opts if it is set");
  }

  @Override
  public Codecs codecs() {
    if (codecs == null) {
      codecs = new Codecs(conf, false);
    }
    return codecs;
  }

  @Override
  public Workspace workspace() {
    return workspace;
  }

  @Override
  public ZoneFolder zoneFolder() {
    return zone;
  }

  /**
   * In the user's staging folder, which Hadoop keeps private. It is made by the first task to write
   * there.
   */
  @Override
  public Path sharedFolder() throws IOException {
    Path encrypted = zone.path();
    if (encrypted != null) {
      return encrypted;
    }
    if (staging == null) {
      Path area =
          MRApps.getStagingAreaDir(conf, UserGroupInformation.getCurrentUser().getShortUserName());
      staging =
          area.getFileSystem(conf).makeQualified(new Path(area, "annoop-" + UUID.randomUUID()));
    }
    return staging;
  }

  /**
   * YARN knows none of the job's settings, such as a store's credentials, and the distributed cache
   * keeps comma-separated URIs.
   */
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
    Path encrypted = zone.path();
    if (encrypted != null && UserPaths.isLocal(file.toString())) {
      source = new Path(encrypted, link);
      encrypted.getFileSystem(conf).copyFromLocalFile(file, source);
      list(unpacked != null ? MRJobConfig.CACHE_ARCHIVES : MRJobConfig.CACHE_FILES)
          .add(uri(source) + "#" + link);
      return link;
    }
    if (UserPaths.isLocal(file.toString())) {
      // Hadoop copies it to the job's staging folder, under a name that must be its own there.
      java.nio.file.Path copy = UserPaths.toFile(file.toString()).toPath();
      source = UserPaths.fromFile(Files.move(copy, copy.resolveSibling(link)).toFile());
    }
    list(unpacked != null ? "tmparchives" : "tmpfiles").add(uri(source) + "#" + link);
    return link;
  }

  private List<String> list(String key) {
    return shipped.computeIfAbsent(key, unused -> new ArrayList<>(conf.getStringCollection(key)));
  }

  private static String uri(Path file) {
    return file.toUri().toASCIIString().replace(",", "%2C");
  }

  @Override
  public Site site(Workload work) throws IOException {
    return Site.ofCluster(heap(TaskType.MAP), heap(TaskType.REDUCE), failureFolder());
  }

  @Override
  public boolean isLocal() {
    return false;
  }

  private String failureFolder() throws IOException {
    return new Path(sharedFolder(), "failures").toString();
  }

  @Override
  public Map<String, String> settings(Workload work, Site site) {
    // The client may have the runtime on its class path, where the job's jar lacks it.
    String jar = ClassUtil.findContainingJar(Engine.class);
    if (jar != null
        && !jar.equals(conf.get(MRJobConfig.JAR))
        && list("tmpjars").stream()
            .noneMatch(other -> other.endsWith("/" + new File(jar).getName()))) {
      list("tmpjars").add(uri(UserPaths.fromFile(new File(jar))));
    }
    Map<String, String> settings = new HashMap<>();
    shipped.forEach((key, uris) -> settings.put(key, String.join(",", uris)));
    return settings;
  }

  @Override
  public Submission submit(Job job, JobRuntime runtime)
      throws IOException, InterruptedException, ClassNotFoundException {
    job.submit();
    return new YarnSubmission(job, failureFolder());
  }

  @Override
  public void close() throws IOException {
    workspace.close();
    zone.close();
    if (staging != null) {
      staging.getFileSystem(conf).delete(staging, true);
    }
  }
}
