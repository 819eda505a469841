package dev.annoop.runtime.internal.sample;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.InputPlans;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Plans the sampling job on the client, and chooses split points from its keys. */
public final class Sampler {
  private static final long INPUT_PER_TASK = 1024 * Sizes.MB;
  private static final int PIECES_PER_TASK = 100_000;

  private final ShuffleSpec shuffle;
  private final InputPlans inputs;
  private final SampleSize size;
  private final List<CombinedSplit> splits;

  public Sampler(ShuffleSpec shuffle, int reducers, InputPlans inputs) {
    this.shuffle = shuffle;
    this.inputs = inputs;
    this.size = new SampleSize(shuffle, reducers, inputs.bytes());
    this.splits =
        inputs.each.stream()
            .filter(input -> !input.pieces().isEmpty())
            .flatMap(input -> input.evenSplits(taskCount(input)).stream())
            .collect(toList());
  }

  public List<CombinedSplit> splits() {
    return splits;
  }

  /** Estimates the bytes that the tasks read if the mapper emits a key for most records. */
  double leastBytes() {
    return inputs.each.stream().mapToDouble(this::wholeBytes).sum()
        + size.inputBytes * Math.min(1, size.firstWindow / size.stratum);
  }

  private double wholeBytes(InputPlan input) {
    return input.pieces().stream()
        .filter(piece -> !piece.splitting.hasWindows())
        .mapToDouble(
            piece -> piece.length * SamplePlan.wholeChance(piece, size.stratum, size.firstWindow))
        .sum();
  }

  /** Depends on the input alone, so that the split points are the same wherever the job runs. */
  private int taskCount(InputPlan input) {
    long byInput = Math.min(64, Sizes.divideUp(input.bytes, INPUT_PER_TASK));
    long byWholeFiles =
        Math.min(
            Math.max(64, 8L * size.parts),
            (long) Math.ceil(2 * wholeBytes(input) / SamplePlan.BUDGET));
    return (int)
        Math.max(
            Sizes.divideUp(input.pieces().size(), PIECES_PER_TASK),
            Math.max(byInput, byWholeFiles));
  }

  /** Chooses from what the sampling job has written. */
  public SplitPoints points(Job sampling) throws IOException {
    Path folder = FileOutputFormat.getOutputPath(sampling);
    FileSystem fs = folder.getFileSystem(sampling.getConfiguration());
    FileStatus[] files =
        fs.listStatus(folder, path -> path.getName().startsWith(SamplerMapper.FILE_PREFIX));
    Arrays.sort(files);
    KeySample all = emptySample();
    for (FileStatus file : files) {
      all.addAll(KeySample.read(fs.open(file.getPath())));
    }
    fs.delete(folder, true);
    return points(all, sampling);
  }

  KeySample emptySample() {
    return new KeySample(size.keys, 1);
  }

  SplitPoints points(KeySample all, Job sampling) throws IOException {
    return SplitPoints.choose(all, sampling, size.parts, shuffle.isPlainSort());
  }

  /** Commits the files that tasks write themselves, and drops all records. */
  public static final class NoRecords extends FileOutputFormat<Object, Object> {
    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext task) {
      return new NullOutputFormat<>().getRecordWriter(task);
    }
  }
}
