package dev.annoop.runtime.internal.shuffle.reduce;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.GroupKeys;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.collect.LargeRecords;
import dev.annoop.runtime.internal.shuffle.collect.LocalOutput;
import dev.annoop.runtime.internal.shuffle.sort.FileRun;
import dev.annoop.runtime.internal.shuffle.sort.LoserTree;
import dev.annoop.runtime.internal.shuffle.sort.Merger;
import dev.annoop.runtime.internal.shuffle.sort.SortedRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapred.SpillRecord;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.jspecify.annotations.Nullable;

/**
 * Merges the map tasks' output so that equal keys come in the order of those tasks, and not in the
 * order in which their output arrived. Under the local runner it reads that output where it lies.
 */
public final class OrderedShuffle
    implements ShuffleConsumerPlugin<Object, Object>, LocalOutput.Reader {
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
    LoserTree records =
        merger
            .open(runs, LargeRecords.largest(job))
            .reportingTo(reporter, TaskRuntime.of(job).liveness);
    ShuffleSpec shuffle = JobRuntime.planOf(job).spec.shuffle;
    // Hadoop updates progress per record, so it gets an empty iterator and TaskReducer reads these.
    TaskRuntime.of(job).shuffled =
        hadoopContext ->
            shuffle.plainKey && !GroupKeys.areNeeded(shuffle)
                ? new PlainKeyContext(hadoopContext, records, reporter, shuffle)
                : new ShuffledContext(hadoopContext, records, reporter);
    return LoserTree.empty();
  }

  private static List<SortedRun> inPlace(Context<Object, Object> task) throws IOException {
    JobConf job = task.getJobConf();
    List<SortedRun> runs = new ArrayList<>();
    LocalOutput local = LocalOutput.of(job);
    int partition = task.getReduceId().getTaskID().getId();
    for (Map.Entry<TaskAttemptID, MapOutputFile> map :
        new TreeMap<>(task.getLocalMapFiles()).entrySet()) {
      List<LocalOutput.Spill> spills =
          local == null ? null : local.spills.get(map.getKey().getTaskID());
      if (spills != null) {
        spills.forEach(spill -> runs.add(spill.run(partition)));
      } else {
        Path file = map.getValue().getOutputFile();
        runs.add(
            new FileRun(file, new SpillRecord(file.suffix(".index"), job).getIndex(partition)));
      }
    }
    task.getReduceShuffleBytes().increment(runs.stream().mapToLong(SortedRun::size).sum());
    task.getShuffledMapsCounter().increment(task.getLocalMapFiles().size());
    task.getCopyPhase().complete();
    return runs;
  }

  @Override
  public void close() {
    IOUtils.closeStream(merger);
  }
}
