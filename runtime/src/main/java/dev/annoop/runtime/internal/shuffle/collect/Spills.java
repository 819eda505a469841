package dev.annoop.runtime.internal.shuffle.collect;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.shuffle.sort.BufferSort;
import dev.annoop.runtime.internal.shuffle.sort.FileRun;
import dev.annoop.runtime.internal.shuffle.sort.KeyBytes;
import dev.annoop.runtime.internal.shuffle.sort.LoserTree;
import dev.annoop.runtime.internal.shuffle.sort.MemoryRun;
import dev.annoop.runtime.internal.shuffle.sort.Merger;
import dev.annoop.runtime.internal.shuffle.sort.RecordBytes;
import dev.annoop.runtime.internal.shuffle.sort.RunWriter;
import dev.annoop.runtime.internal.shuffle.sort.SortBuffer;
import dev.annoop.runtime.internal.shuffle.sort.SortedRun;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapred.Counters.Counter;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.SpillRecord;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.util.Progress;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** A map task's sorted files, and the one that they are merged into for the reducers. */
final class Spills {
  /** What Hadoop allows for each partition's marks and checksum. */
  private static final int PARTITION_BYTES = 150;

  private static final FsPermission FOR_SHUFFLE = new FsPermission((short) 0640);

  private final JobConf job;
  private final MapTask task;
  private final Task.TaskReporter reporter;
  private final MapOutputFile files;
  private final FileSystem disk;
  private final int partitions;
  private final RawComparator<Object> order;
  private final @Nullable KeyBytes keys;
  private final @Nullable CompressionCodec codec;
  private final Task.@Nullable CombinerRunner<Object, Object> combiner;
  private final RecordBytes combined;
  private final Counter spilled;

  /** The spills that went to disk, in order, each with its index. */
  private final Map<Path, SpillRecord> onDisk = new LinkedHashMap<>();

  private final List<LocalOutput.Spill> spills = new ArrayList<>();
  private final @Nullable LocalOutput local;
  private long bytes;
  private int largestRecord;

  private boolean keysRepeat;

  Spills(MapOutputCollector.Context context) throws IOException, ClassNotFoundException {
    job = context.getJobConf();
    task = context.getMapTask();
    reporter = context.getReporter();
    files = task.getMapOutputFile();
    disk = FileSystem.getLocal(job).getRaw();
    partitions = job.getNumReduceTasks();
    order = Classes.erased(job.getOutputKeyComparator());
    keys = KeyBytes.of(job);
    codec =
        job.getCompressMapOutput()
            ? ReflectionUtils.newInstance(job.getMapOutputCompressorClass(DefaultCodec.class), job)
            : null;
    Counter combinerInput = reporter.getCounter(TaskCounter.COMBINE_INPUT_RECORDS);
    combiner = Task.CombinerRunner.create(job, task.getTaskID(), combinerInput, reporter, null);
    combined = new RecordBytes(job);
    local = LocalOutput.of(job);
    spilled = reporter.getCounter(TaskCounter.SPILLED_RECORDS);
  }

  /**
   * Returns an empty buffer. With {@code mustCombine}, the combiner runs even if no key repeats.
   */
  SortBuffer spill(SortBuffer buffer, boolean mustCombine)
      throws IOException, InterruptedException {
    BufferSort sorted = new BufferSort(buffer, partitions, order, keys, reporter);
    boolean combines =
        combiner != null
            && (mustCombine || sorted.hasRepeats(job.getCombinerKeyGroupingComparator()));
    keysRepeat |= combines;
    MemoryRun[] runs = sorted.runs();
    if (!combines && local != null && local.admits(buffer)) {
      spills.add(partition -> runs[partition]);
      largestRecord = Math.max(largestRecord, buffer.largestRecord);
      return buffer.successor();
    }
    bytes += buffer.records.length;
    long size = buffer.records.length + (long) partitions * PARTITION_BYTES;
    Path path = files.getSpillFileForWrite(onDisk.size(), size);
    try (RunWriter run = new RunWriter(job, disk, path, codec, partitions)) {
      for (MemoryRun partition : runs) {
        run.startPartition();
        if (combines && !partition.isEmpty()) {
          combine(LoserTree.of(partition), run);
        } else {
          run.addAll(partition);
        }
        run.endPartition();
        reporter.progress();
      }

      SpillRecord index = run.index;
      onDisk.put(path, index);
      spills.add(partition -> new FileRun(path, index.getIndex(partition)));
      largestRecord = Math.max(largestRecord, run.largestRecord);
      spilled.increment(run.records);
    }
    buffer.clear();
    return buffer;
  }

  private void combine(RawKeyValueIterator records, RunWriter run)
      throws IOException, InterruptedException {
    long before = run.records;
    OutputCollector<Object, Object> out =
        (key, value) -> {
          combined.set(key, value);
          run.add(combined.key, combined.value);
          reporter.progress();
        };
    try {
      requireNonNull(combiner).combine(records, out);
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
    reporter.getCounter(TaskCounter.COMBINE_OUTPUT_RECORDS).increment(run.records - before);
  }

  /** Says that keys repeat, though no spill shows it because each was combined beforehand. */
  void expectRepeats() {
    keysRepeat = true;
  }

  /** Ends the task's output, which must have at least one spill. */
  void finish() throws IOException, InterruptedException {
    if (local == null) {
      writeOutput();
    } else {
      handOver(local);
    }
    LargeRecords.note(job, largestRecord);
    task.getSortPhase().complete();
  }

  private void handOver(LocalOutput reducers) throws IOException {
    reducers.spills.put(task.getTaskID().getTaskID(), spills);
    for (Path path : onDisk.keySet()) {
      countMaterialized(path);
    }
    // Hadoop logs a warning for a task without this file.
    disk.create(files.getOutputFileForWrite(0)).close();
  }

  private void countMaterialized(Path file) throws IOException {
    long length = disk.getFileStatus(file).getLen();
    reporter.getCounter(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES).increment(length);
  }

  private void writeOutput() throws IOException, InterruptedException {
    Path output;
    SpillRecord index;
    Path indexFile;
    if (onDisk.size() == 1) {
      Path only = onDisk.keySet().iterator().next();
      output = files.getOutputFileForWriteInVolume(only);
      indexFile = files.getOutputIndexFileForWriteInVolume(only);
      index = requireNonNull(onDisk.get(only));
      java.nio.file.Path target = ((RawLocalFileSystem) disk).pathToFile(output).toPath();
      Files.createDirectories(target.getParent());
      Files.move(((RawLocalFileSystem) disk).pathToFile(only).toPath(), target);
    } else {
      output = files.getOutputFileForWrite(bytes + (long) partitions * PARTITION_BYTES);
      index = merge(output);
      indexFile =
          files.getOutputIndexFileForWrite(
              (long) partitions * MapTask.MAP_OUTPUT_INDEX_RECORD_LENGTH);
    }
    index.writeToFile(indexFile, job);
    countMaterialized(output);
    // A cluster's shuffle service is another user.
    if (!FOR_SHUFFLE.equals(FOR_SHUFFLE.applyUMask(FsPermission.getUMask(job)))) {
      disk.setPermission(output, FOR_SHUFFLE);
      disk.setPermission(indexFile, FOR_SHUFFLE);
    }
  }

  private SpillRecord merge(Path output) throws IOException, InterruptedException {
    Progress phase = task.getSortPhase();
    phase.addPhases(partitions);

    // With @SortValues, combining buffers a whole group, so only spills combine.
    boolean combines =
        combiner != null
            && keysRepeat
            && JobRuntime.planOf(job).spec.shuffle.sortValues == null
            && onDisk.size() >= job.getInt(MRJobConfig.MAP_COMBINE_MIN_SPILLS, 3);
    try (Merger merger = new Merger(job, codec, reporter, spilled);
        RunWriter run = new RunWriter(job, disk, output, codec, partitions)) {
      for (int partition = 0; partition < partitions; partition++) {
        List<SortedRun> runs = new ArrayList<>();
        for (LocalOutput.Spill spill : spills) {
          runs.add(spill.run(partition));
        }
        LoserTree records = merger.open(runs, largestRecord);
        run.startPartition();
        if (combines) {
          combine(records, run);
        } else {
          records.copyTo(run, reporter);
        }
        run.endPartition();
        phase.startNextPhase();
      }
      largestRecord = Math.max(largestRecord, run.largestRecord);
      spilled.increment(run.records);
      for (Path path : onDisk.keySet()) {
        disk.delete(path, false);
      }
      return run.index;
    }
  }
}
