package dev.annoop.runtime.common;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * The memory that the client or a task can count on. Every limit on the size of input follows it.
 */
public final class Heap {
  /** How many map tasks share one JVM. */
  private static final String SHARE = "annoop.task.heap-shares";

  public final long bytes;
  private final String remedy;

  private Heap(long bytes, String remedy) {
    this.bytes = bytes;
    this.remedy = remedy;
  }

  public static Heap ofClient() {
    return new Heap(Runtime.getRuntime().maxMemory(), "Raise the heap with -Xmx in HADOOP_OPTS");
  }

  /** The whole heap of the JVM that runs a task. */
  public static Heap ofTaskProcess(Configuration conf, TaskType type) {
    if (Runner.isLocal(conf)) {
      return ofClient();
    }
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

  /** One map task's share. */
  public static Heap ofMapTask(Configuration conf) {
    Heap process = ofTaskProcess(conf, TaskType.MAP);
    int tasks = Runner.isLocal(conf) ? conf.getInt(SHARE, 1) : 1;
    return tasks == 1
        ? process
        : new Heap(process.bytes / tasks, process.remedy + ", or lower --threads");
  }

  public static void share(Configuration conf, int tasksAtOnce) {
    conf.setInt(SHARE, tasksAtOnce);
  }

  /**
   * Such as "32.0 MB, the limit for a heap of 256.0 MB. Raise the heap with ...", with no full
   * stop.
   */
  public String explain(String limit) {
    return limit + ", the limit for a heap of " + Sizes.format(bytes) + ". " + remedy;
  }

  /** Blames the heap, not the class that happened to need the last of it. */
  public static String exhausted(Configuration conf, TaskType type, String where) {
    Heap heap = ofTaskProcess(conf, type);
    return "The task ran out of memory"
        + where
        + ", in a heap of "
        + Sizes.format(heap.bytes)
        + ". "
        + heap.remedy
        + ".";
  }
}
