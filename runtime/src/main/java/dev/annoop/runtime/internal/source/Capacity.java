package dev.annoop.runtime.internal.source;

import dev.annoop.runtime.internal.model.Heap;
import java.io.IOException;
import org.apache.hadoop.mapreduce.TaskType;

/** What planning splits needs to know of whatever will run them. */
public interface Capacity {
  /** How many map tasks can run at once. */
  int mapSlots() throws IOException;

  /** The cost below which a split of its own costs more than it saves. */
  long leastSplitCost();

  /** Whether tasks can be placed near their data. */
  boolean hasLocality();

  /** How many map and reduce tasks the client's heap has room for. */
  long mostTasks();

  Heap heap(TaskType type);

  Codecs codecs();
}
