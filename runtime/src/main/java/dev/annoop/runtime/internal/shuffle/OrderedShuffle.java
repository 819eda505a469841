package dev.annoop.runtime.internal.shuffle;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.TaskRuntime;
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
final class OrderedShuffle implements ShuffleConsumerPlugin<Object, Object> {
  private @Nullable Context<Object, Object> context;
  private @Nullable Merger merger;

  @Override
  public void init(Context<Object, Object> task) {
    context = task;
  }

  @Override
  public RawKeyValueIterator run() throws IOException, InterruptedException {
    Context<Object, Object> task = requireNonNull(context);
    JobConf job = task.getJobConf();
    merger = new Merger(job, task.getCodec(), task.getReporter(), task.getSpilledRecordsCounter());
    // Hadoop does not close this after a failure.
    TaskRuntime.of(job).closeAtEnd(this::close);
    List<SortedRun> runs =
        task.getLocalMapFiles() == null ? new FetchedRuns(task, merger).run() : inPlace(task);
    task.getMergedMapOutputsCounter().increment(runs.size());
    Task.TaskReporter reporter = (Task.TaskReporter) task.getReporter();
    LoserTree records = merger.open(runs, LargeRecords.largest(job)).reportingTo(reporter);
    // Hadoop updates progress per record, so it gets an empty iterator and TaskReducer reads these.
    TaskRuntime.of(job).shuffled =
        hadoopContext -> new ShuffledContext(hadoopContext, records, reporter);
    return LoserTree.empty();
  }

  private static List<SortedRun> inPlace(Context<Object, Object> task) throws IOException {
    JobConf job = task.getJobConf();
    List<SortedRun> runs = new ArrayList<>();
    for (MapOutputFile map : new TreeMap<>(task.getLocalMapFiles()).values()) {
      Path file = map.getOutputFile();
      IndexRecord place =
          new SpillRecord(file.suffix(".index"), job)
              .getIndex(task.getReduceId().getTaskID().getId());
      runs.add(new SortedRun(file, place));
      task.getReduceShuffleBytes().increment(place.partLength - CryptoUtils.cryptoPadding(job));
    }
    task.getShuffledMapsCounter().increment(runs.size());
    task.getCopyPhase().complete();
    return runs;
  }

  @Override
  public void close() {
    IOUtils.closeStream(merger);
  }
}
