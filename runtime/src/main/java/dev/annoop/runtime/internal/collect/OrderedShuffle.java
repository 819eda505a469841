package dev.annoop.runtime.internal.collect;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.task.TaskRuntime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapred.SpillRecord;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.jspecify.annotations.Nullable;

/**
 * Merges the map tasks' output so that equal keys come in the order of those tasks, and not in the
 * order in which their output arrived. Under the local runner it reads their files where they lie.
 */
public final class OrderedShuffle implements ShuffleConsumerPlugin<Object, Object> {
  private @Nullable Context<Object, Object> context;
  private @Nullable Merging merging;

  @Override
  public void init(Context<Object, Object> task) {
    context = task;
  }

  @Override
  public RawKeyValueIterator run() throws IOException, InterruptedException {
    Context<Object, Object> task = requireNonNull(context);
    JobConf job = task.getJobConf();
    merging =
        new Merging(job, task.getCodec(), task.getReporter(), task.getSpilledRecordsCounter());
    // Hadoop does not close this after a failure.
    TaskRuntime.of(job).closeAtEnd(this::close);
    List<RunPlace> runs =
        task.getLocalMapFiles() == null ? new Fetching(task, merging).run() : inPlace(task);
    task.getMergedMapOutputsCounter().increment(runs.size());
    // Hadoop would work out the task's progress for each record, so they go round it.
    TaskRuntime.of(job).shuffled =
        merging
            .open(runs, LargeRecords.largest(job))
            .reportingTo((Task.TaskReporter) task.getReporter());
    return Merge.empty();
  }

  private static List<RunPlace> inPlace(Context<Object, Object> task) throws IOException {
    JobConf job = task.getJobConf();
    List<RunPlace> runs = new ArrayList<>();
    for (MapOutputFile map : new TreeMap<>(task.getLocalMapFiles()).values()) {
      Path file = map.getOutputFile();
      IndexRecord place =
          new SpillRecord(file.suffix(".index"), job)
              .getIndex(task.getReduceId().getTaskID().getId());
      runs.add(new RunPlace(file, place));
      task.getReduceShuffleBytes().increment(place.partLength - CryptoUtils.cryptoPadding(job));
    }
    task.getShuffledMapsCounter().increment(runs.size());
    task.getCopyPhase().complete();
    return runs;
  }

  @Override
  public void close() {
    IOUtils.closeStream(merging);
  }
}
