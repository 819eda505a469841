package dev.annoop.runtime.common;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Facts about what will run the tasks: the local runner or a cluster. */
public final class Runner {
  public static final String LOCAL_MAPS = "mapreduce.local.map.tasks.maximum";
  public static final String LOCAL_REDUCES = "mapreduce.local.reduce.tasks.maximum";

  private Runner() {}

  public static boolean isLocal(Configuration conf) {
    return framework(conf).equals("local");
  }

  /** How many map tasks can run at once. */
  public static int mapSlots(Configuration conf) throws IOException {
    if (!framework(conf).equals("yarn")) {
      return Math.max(1, conf.getInt(LOCAL_MAPS, 1));
    }
    long memory = Math.max(1, Classes.jobConf(conf).getMemoryRequired(TaskType.MAP));
    int cores = Math.max(1, conf.getInt(MRJobConfig.MAP_CPU_VCORES, 1));
    long containers = 0;
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(conf);
      yarn.start();
      long clusterMemory = 0;
      for (NodeReport node : yarn.getNodeReports(NodeState.RUNNING)) {
        Resource size = node.getCapability();
        Resource used = node.getUsed() == null ? Resource.newInstance(0, 0) : node.getUsed();
        clusterMemory += size.getMemorySize();
        containers +=
            Math.max(
                0,
                Math.min(
                    (size.getMemorySize() - used.getMemorySize()) / memory,
                    size.getVirtualCores() / cores));
      }
      containers = Math.min(containers, roomInQueue(yarn, conf, clusterMemory) / memory);
    } catch (YarnException e) {
      throw new IOException("Cannot ask YARN for the size of the cluster", e);
    }
    // The application master takes one.
    return (int) Math.max(1, containers - 1);
  }

  /** The megabytes that the job's queue may still take. */
  private static long roomInQueue(YarnClient yarn, Configuration conf, long clusterMemory) {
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

  private static String framework(Configuration conf) {
    return conf.getTrimmed("mapreduce.framework.name", "local");
  }
}
