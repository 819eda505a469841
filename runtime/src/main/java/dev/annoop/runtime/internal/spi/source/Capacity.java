package dev.annoop.runtime.internal.spi.source;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import org.apache.hadoop.mapreduce.TaskType;

/** What planning needs to know of whatever will run the tasks. */
public interface Capacity {
  /** How many map tasks can run at once. */
  int mapSlots() throws IOException;

  /** The cost below which a split of its own costs more than it saves. */
  long leastSplitCost();

  /** Whether tasks run in the client's process, and not on machines that may hold their data. */
  boolean isLocal();

  /** How many map and reduce tasks the client's heap has room for. */
  long mostTasks();

  Heap heap(TaskType type);

  default void checkMapTasks(long tasks, String remedy) throws Refusal {
    if (tasks > mostTasks()) {
      throw Refusal.of(
          "This input needs %s, but the local runner's heap (-Xmx in HADOOP_OPTS) has room for %s."
              + " %s",
          Sizes.count(tasks, "map task"), Sizes.count(mostTasks(), "task"), remedy);
    }
  }
}
