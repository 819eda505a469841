package dev.annoop.runtime;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.shuffle.encode.JoinValues;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Heap;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/**
 * Joins the values of two mappers by their key. The first mapper's values for a key are held in
 * memory, and the second's stream past, so name the smaller side first.
 *
 * @param <K> the key of both mappers
 * @param <A> the first mapper's value
 * @param <B> the second mapper's value
 * @param <KEYOUT> the output's key
 * @param <VALUEOUT> the output's value
 */
public abstract class JoinReducer<K, A, B, KEYOUT, VALUEOUT>
    extends Reducer<K, Object, KEYOUT, VALUEOUT> {
  private @Nullable Heap heap;

  /**
   * Called once for each key of either side. One of the two may be empty.
   *
   * @param second can be read once, in the order of {@link dev.annoop.SortValues} if the job has it
   */
  protected abstract void join(K key, List<A> first, Iterable<B> second, Context context)
      throws IOException, InterruptedException;

  @Override
  protected final void reduce(K key, Iterable<Object> values, Context context)
      throws IOException, InterruptedException {
    if (heap == null) {
      heap = JobRuntime.planOf(context.getConfiguration()).placement.taskHeap(TaskType.REDUCE);
    }
    JoinValues sides = new JoinValues(key, values.iterator(), heap);
    join(key, Classes.erased(sides.first), Classes.erased(sides), context);
  }
}
