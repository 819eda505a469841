package dev.annoop.runtime.internal.collect;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.task.TaskRuntime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.util.Progress;
import org.jspecify.annotations.Nullable;

/**
 * Under the local runner, merges the map tasks' files where they lie. Hadoop's shuffle would first
 * copy them. Equal keys come in the order of the map tasks.
 */
public final class LocalShuffle implements ShuffleConsumerPlugin<Object, Object> {
  /** Each is an open file and a buffer for every reducer that runs. */
  public static final int MOST_MAPS = 200;

  private final List<RunReader> runs = new ArrayList<>();
  private @Nullable Context<Object, Object> context;

  @Override
  public void init(Context<Object, Object> task) {
    context = task;
  }

  @Override
  public RawKeyValueIterator run() throws IOException {
    Context<Object, Object> task = requireNonNull(context);
    // Hadoop does not close this after a failure.
    TaskRuntime.of(task.getJobConf()).closeAtEnd(this::close);
    for (MapOutputFile map : new TreeMap<>(task.getLocalMapFiles()).values()) {
      RunReader run =
          new RunReader(
              task.getJobConf(),
              map.getOutputFile(),
              task.getReduceId().getTaskID().getId(),
              task.getCodec(),
              runs.size());
      runs.add(run);
      task.getReduceShuffleBytes().increment(run.storedLength);
    }
    task.getShuffledMapsCounter().increment(runs.size());
    task.getMergedMapOutputsCounter().increment(runs.size());
    task.getCopyPhase().complete();
    return new Merge(runs, task.getJobConf().getOutputKeyComparator());
  }

  @Override
  public void close() {
    runs.forEach(IOUtils::closeStream);
    runs.clear();
  }

  private static final class Merge implements RawKeyValueIterator {
    private final DataInputBuffer key = new DataInputBuffer();
    private final DataInputBuffer value = new DataInputBuffer();
    private final Progress progress = new Progress();
    private final RawComparator<?> order;
    private final PriorityQueue<RunReader> waiting = new PriorityQueue<>(this::compare);
    private final double total;
    private @Nullable RunReader current;
    private long bytes;
    private int records;

    Merge(List<RunReader> runs, RawComparator<?> order) throws IOException {
      this.order = order;
      this.total = runs.stream().mapToLong(run -> run.rawLength).sum();
      for (RunReader run : runs) {
        if (run.next()) {
          waiting.add(run);
        }
      }
    }

    private int compare(RunReader a, RunReader b) {
      int byKey = order.compare(a.buffer, a.key, a.keyLength, b.buffer, b.key, b.keyLength);
      return byKey != 0 ? byKey : a.number - b.number;
    }

    @Override
    public boolean next() throws IOException {
      RunReader run = current;
      if (run == null || !run.next()) {
        run = waiting.poll();
      } else if (!waiting.isEmpty() && compare(run, waiting.element()) > 0) {
        RunReader least = waiting.remove();
        waiting.add(run);
        run = least;
      }
      current = run;
      if (run == null) {
        return false;
      }
      bytes += run.keyLength + run.valueLength + 2L;
      if (++records % 4096 == 0) {
        progress.set((float) (bytes / total));
      }
      return true;
    }

    @Override
    public DataInputBuffer getKey() {
      RunReader run = requireNonNull(current);
      key.reset(run.buffer, run.key, run.keyLength);
      return key;
    }

    @Override
    public DataInputBuffer getValue() {
      RunReader run = requireNonNull(current);
      value.reset(run.buffer, run.key + run.keyLength, run.valueLength);
      return value;
    }

    @Override
    public Progress getProgress() {
      return progress;
    }

    @Override
    public void close() {}
  }
}
