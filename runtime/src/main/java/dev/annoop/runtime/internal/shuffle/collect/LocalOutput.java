package dev.annoop.runtime.internal.shuffle.collect;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.shuffle.sort.SortBuffer;
import dev.annoop.runtime.internal.shuffle.sort.SortedRun;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.TaskID;
import org.jspecify.annotations.Nullable;

/**
 * The map output of a job on the local runner. Reducers merge the spills, so that map tasks need
 * not. Spills stay in memory for as long as the heap has room for them.
 */
public final class LocalOutput {
  /** Spills may stay in a quarter of the heap that is left after this much. */
  private static final long RESERVED = 512 * Sizes.MB;

  /** Marks a shuffle plug-in that reads map output from here. */
  public interface Reader {}

  /** One sort of a task's buffer. */
  public interface Spill {
    SortedRun run(int partition);
  }

  public final Map<TaskID, List<Spill>> spills = new ConcurrentHashMap<>();
  private long room;

  private LocalOutput(Heap heap) {
    room = (heap.bytes - RESERVED) / 4;
  }

  /** Returns null unless the job's tasks share this JVM and its shuffle is a {@link Reader}. */
  public static @Nullable LocalOutput of(JobConf conf) {
    JobRuntime job = JobRuntime.of(conf);
    Class<?> shuffle = conf.getClassByNameOrNull(conf.get(MRConfig.SHUFFLE_CONSUMER_PLUGIN, ""));
    return job.plan.placement.sharesJvm && shuffle != null && Reader.class.isAssignableFrom(shuffle)
        ? job.shared(LocalOutput.class, () -> new LocalOutput(job.plan.placement.mapHeap))
        : null;
  }

  /** Returns whether a buffer may stay in memory until the job ends. */
  synchronized boolean admits(SortBuffer buffer) {
    long size = buffer.records.array.length + (long) Integer.BYTES * buffer.count;
    boolean fits = size <= room;
    room -= fits ? size : 0;
    return fits;
  }
}
