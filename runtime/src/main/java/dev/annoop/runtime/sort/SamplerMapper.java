package dev.annoop.runtime.sort;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.LocalRun;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.TaskFailure;
import dev.annoop.runtime.input.GroupReader;
import dev.annoop.runtime.input.PieceGroup;
import dev.annoop.runtime.task.MapperRunner;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * A task of the sampling job: runs the user's mapper on a sample of its pieces, and saves the keys.
 */
final class SamplerMapper extends Mapper<Object, Object, Object, Object> {
  static final String FILE_PREFIX = "annoop-sample-";

  @Override
  public void run(Context task) throws IOException, InterruptedException {
    LocalRun run = LocalRun.enter();
    KeySample sample;
    try {
      sample = sampleEnough(task, run);
    } catch (TaskFailure e) {
      throw run.fail(e);
    }
    Path file = FileOutputFormat.getPathForWorkFile(task, FILE_PREFIX, "");
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(file.getFileSystem(task.getConfiguration()).create(file)))) {
      sample.write(out);
    }
  }

  /** Widens the windows until the mapper has emitted enough keys, or the budget is spent. */
  private static KeySample sampleEnough(Context task, LocalRun run)
      throws IOException, InterruptedException {
    PieceGroup group = (PieceGroup) task.getInputSplit();
    SampleSize size = new SampleSize(task.getConfiguration());
    double wanted =
        Math.max(1, size.keys * (double) group.getLength() / Math.max(1, size.inputBytes));
    // More than its share, in case the other tasks find few.
    int capacity = (int) Math.min(size.keys, 4 * wanted + 100);
    long seed = 0x9E3779B97F4A7C15L * (task.getTaskAttemptID().getTaskID().getId() + 1);

    double window = size.firstWindow;
    boolean mayJump = true;
    KeySample sample = new KeySample(capacity, seed);
    long bytesRead = -1;
    while (true) {
      SamplePlan plan = new SamplePlan(group.pieces(), size.stratum, window, mayJump, seed);
      if (plan.bytes > bytesRead * 1.1) {
        sample = new KeySample(capacity, seed);
        try {
          runMapper(task, run, plan, sample);
        } catch (TaskFailure e) {
          if (!plan.hasGaps) {
            throw e;
          }
          // A mapper that keeps state between lines may have tripped only because lines were
          // missing.
          mayJump = false;
          bytesRead = -1;
          continue;
        }
        bytesRead = plan.bytes;
      }
      double affordable = SamplePlan.BUDGET / (double) Math.max(1, bytesRead);
      if (sample.seen() >= wanted * 0.9 || window >= size.stratum || affordable < 2) {
        return sample;
      }
      window *= Math.min(affordable, 1.3 * wanted / Math.max(1, sample.seen()) + 0.5);
    }
  }

  @SuppressWarnings("try") // The drivers are only to be closed.
  private static void runMapper(Context task, LocalRun run, SamplePlan plan, KeySample sample)
      throws IOException, InterruptedException {
    JobConf conf = Classes.copy(task.getConfiguration());
    conf.setNumReduceTasks(conf.getInt(Keys.SAMPLED_REDUCERS, 1));
    // Whatever the mapper writes on the side would be in the next pass's way.
    Path aside = new Path(FileOutputFormat.getOutputPath(task), "aside-" + UUID.randomUUID());
    conf.set(FileOutputFormat.OUTDIR, aside.toString());
    IsolatingLoader isolated =
        Runner.isLocal(conf)
            ? new IsolatingLoader(conf.getClassLoader(), conf.get(Keys.MAPPER))
            : null;
    if (isolated != null) {
      conf.setClassLoader(isolated);
    }
    ClassLoader outer = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(conf.getClassLoader());
    try (JdbcDrivers drivers = isolated == null ? null : new JdbcDrivers(isolated);
        GroupReader reader = new GroupReader(conf, plan.ranges)) {
      SamplingContext context = new SamplingContext(conf, task, reader, plan, sample);
      reader.initialize(task.getInputSplit(), context);
      new MapperRunner(context, reader, run).run();
    } finally {
      Thread.currentThread().setContextClassLoader(outer);

      Path work = FileOutputFormat.getWorkOutputPath(task);
      work.getFileSystem(task.getConfiguration()).delete(work, true);
    }
  }
}
