package dev.annoop.runtime.fields;

import dev.annoop.runtime.common.Heap;
import dev.annoop.runtime.common.Sizes;
import java.io.IOException;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * Stops a side file before it fills the heap, of the client or of a task. Together they may take
 * half.
 */
final class SideBudget {
  /** A string's object and array, and its share of the collection that holds it. */
  static final int PER_STRING = 72;

  private final Heap heap;
  private final long limit;
  private long spent;

  SideBudget(Configuration conf, long inUse) {
    Heap client = Heap.ofClient();
    Heap task =
        Stream.of(TaskType.MAP, TaskType.REDUCE)
            .map(type -> Heap.ofTaskProcess(conf, type))
            .max(Comparator.comparingLong(any -> any.bytes))
            .orElse(client);
    // Which tasks need the file is not known here; the smaller kind checks again when it loads.
    this.heap = task.bytes < client.bytes ? task : client;
    this.limit = heap.bytes / 2 - inUse;
  }

  void spend(long bytes) throws IOException {
    spent += bytes;
    checkRoom(0);
  }

  /** Checks that this much more would fit for a moment. */
  void checkRoom(long bytes) throws IOException {
    if (spent + bytes > limit) {
      throw new IOException(
          "loaded, it takes more than "
              + heap.explain(Sizes.format(limit))
              + ", or take it as a Path and read it bit by bit.");
    }
  }

  long spent() {
    return spent;
  }
}
