package dev.annoop.runtime.internal.shuffle.collect;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.shuffle.reduce.OrderedShuffle;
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
 * The map output of a job on the local runner. Reducers merge each task's spills themselves, so the
 * task does not, and as many as a large heap has room for never go to the disk.
 */
public final class LocalOutput {
  /** A heap of this size keeps nothing. A larger one gives a quarter of the rest. */
  private static final long RESERVED = 512 * Sizes.MB;

  /** One sort of a task's buffer. */
  public interface Spill {
    SortedRun run(int partition);
  }

  public final Map<TaskID, List<Spill>> spills = new ConcurrentHashMap<>();
  private long room;

  private LocalOutput(Heap heap) {
    room = (heap.bytes - RESERVED) / 4;
  }

  /** Null unless the job's tasks share this JVM and its reducers use Annoop's shuffle. */
  public static @Nullable LocalOutput of(JobConf conf) {
    JobRuntime job = JobRuntime.of(conf);
    return job.plan.placement.sharesJvm
            && OrderedShuffle.class.getName().equals(conf.get(MRConfig.SHUFFLE_CONSUMER_PLUGIN))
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
