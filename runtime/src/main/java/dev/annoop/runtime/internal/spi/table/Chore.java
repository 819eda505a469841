package dev.annoop.runtime.internal.spi.table;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/**
 * The work of one task of a job of Annoop's own: a tool's, or a merge's. Hadoop may run it twice,
 * and keeps one result.
 */
public interface Chore extends Serializable {

  /** What the reducers do, in a job whose chores write records. */
  interface Reduction extends Serializable {
    /** Returns what the client must know of it. */
    byte[] run(ReduceContext<BytesWritable, BytesWritable, ?, ?> task, Heap heap)
        throws IOException, InterruptedException;
  }

  /** Returns what the client must know of it. That may be nothing. */
  byte[] run(TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> task, Heap heap)
      throws IOException, InterruptedException;

  /** About how much it reads, from which the number of reducers follows. */
  default long bytes() {
    return 0;
  }

  /** Deals work to tasks: at least one for each core, and none that is long to retry. */
  static <T> List<List<T>> deal(List<T> work, ToLongFunction<T> cost) {
    long most =
        Math.min(
            256 * Sizes.MB,
            work.stream().mapToLong(cost).sum() / Runtime.getRuntime().availableProcessors());
    List<List<T>> tasks = new ArrayList<>();
    long dealt = 0;
    for (T next : work) {
      long own = cost.applyAsLong(next);
      if (tasks.isEmpty() || dealt + own / 2 > most) {
        tasks.add(new ArrayList<>());
        dealt = 0;
      }
      tasks.get(tasks.size() - 1).add(next);
      dealt += own;
    }
    return tasks;
  }
}
