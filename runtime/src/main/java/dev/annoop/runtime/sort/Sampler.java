package dev.annoop.runtime.sort;

import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.ShippedFiles;
import dev.annoop.runtime.common.Sizes;
import dev.annoop.runtime.common.UserPaths;
import dev.annoop.runtime.common.Workspace;
import dev.annoop.runtime.input.InputPlan;
import dev.annoop.runtime.input.Piece;
import dev.annoop.runtime.input.PlannedJob;
import dev.annoop.runtime.input.SplitPacker;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Gives a job total order: samples its mapper's keys in a small job, and partitions by them. */
public final class Sampler {
  private static final long INPUT_PER_TASK = 1024 * Sizes.MB;
  private static final int PIECES_PER_TASK = 100_000;

  /** Runs a job to its end, and throws unless it succeeds. */
  public interface JobRunner {
    void run(Job job) throws IOException, InterruptedException;
  }

  private Sampler() {}

  /**
   * Chooses the split points and installs them in the job, which is otherwise ready to submit.
   *
   * @param spread whether the records of one key may go to several parts
   */
  public static SplitPoints install(
      Job job, InputPlan plan, boolean spread, Workspace workspace, JobRunner runner)
      throws IOException, InterruptedException {
    PlannedJob sampling = new PlannedJob(job.getConfiguration());
    Configuration conf = sampling.getConfiguration();
    conf.setInt(Keys.SAMPLED_REDUCERS, job.getNumReduceTasks());
    conf.setLong(Keys.SAMPLED_BYTES, plan.bytes());
    SampleSize size = new SampleSize(conf);
    KeySample sample = new KeySample(size.keys, 1);
    if (!plan.pieces().isEmpty()) {
      Path folder = new Path(workspace.shared(), "sample");
      wire(sampling, folder);
      sampling.setSplits(SplitPacker.cutEvenly(plan.pieces(), taskCount(plan, size)));
      runner.run(sampling);
      collect(folder, conf, sample);
    }

    SplitPoints points = SplitPoints.choose(sample, job, spread);
    File file = new File(workspace.local(), "split-points");
    points.save(file);
    ShippedFiles.ship(job, Keys.SPLIT_POINTS, UserPaths.fromFile(file), false);
    job.setPartitionerClass(RangePartitioner.class);
    return points;
  }

  /** Depends on the input alone, so that the split points are the same wherever the job runs. */
  private static int taskCount(InputPlan plan, SampleSize size) {
    double wholeBytes = 0;
    for (Piece piece : plan.pieces()) {
      if (piece.grain == Piece.UNSPLITTABLE) {
        wholeBytes += piece.length * SamplePlan.wholeChance(piece, size.stratum, size.firstWindow);
      }
    }
    long byInput = Math.min(64, Sizes.divideUp(plan.bytes(), INPUT_PER_TASK));
    long byWholeFiles =
        Math.min(
            Math.max(64, 8L * size.parts), (long) Math.ceil(2 * wholeBytes / SamplePlan.BUDGET));
    return (int)
        Math.max(
            Sizes.divideUp(plan.pieces().size(), PIECES_PER_TASK), Math.max(byInput, byWholeFiles));
  }

  private static void wire(Job sampling, Path folder) {
    Configuration conf = sampling.getConfiguration();
    sampling.setJobName(sampling.getJobName() + " (sampling)");
    sampling.setMapperClass(SamplerMapper.class);
    sampling.setNumReduceTasks(0);
    sampling.setOutputFormatClass(NoRecords.class);
    FileOutputFormat.setOutputPath(sampling, folder);
    conf.unset(MRJobConfig.MR_JOB_END_NOTIFICATION_URL);
    // The real job uses the same tokens afterwards.
    conf.setBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
    for (String key : conf.getValByRegex(Keys.NAMED_OUTPUT_FORMATS).keySet()) {
      conf.set(key, NoRecords.class.getName());
    }
    for (String key : conf.getValByRegex(Keys.MAPRED_NAMED_OUTPUT_FORMATS).keySet()) {
      conf.set(key, org.apache.hadoop.mapred.lib.NullOutputFormat.class.getName());
    }
  }

  private static void collect(Path folder, Configuration conf, KeySample sample)
      throws IOException {
    FileSystem fs = folder.getFileSystem(conf);
    FileStatus[] files =
        fs.listStatus(folder, path -> path.getName().startsWith(SamplerMapper.FILE_PREFIX));
    Arrays.sort(files);
    for (FileStatus file : files) {
      try (DataInputStream in =
          new DataInputStream(new BufferedInputStream(fs.open(file.getPath())))) {
        for (KeySample.Slot slot : KeySample.read(in)) {
          sample.add(() -> slot.key, slot.weight);
        }
      }
    }
    fs.delete(folder, true);
  }

  /** Commits the files that tasks write themselves, and drops all records. */
  static final class NoRecords extends FileOutputFormat<Object, Object> {
    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext task) {
      return new NullOutputFormat<>().getRecordWriter(task);
    }
  }
}
