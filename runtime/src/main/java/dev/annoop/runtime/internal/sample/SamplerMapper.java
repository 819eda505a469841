package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.hadoop.isolate.IsolatingLoader;
import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.task.MapperRunner;
import java.io.IOException;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Runs the user's mapper on a sample of a task's pieces, and saves the keys. */
public final class SamplerMapper extends Mapper<Object, Object, Object, Object> {
  static final String FILE_PREFIX = "annoop-sample-";

  @Override
  public void run(Context task) throws IOException, InterruptedException {
    TaskRuntime runtime = TaskRuntime.of(task.getConfiguration());
    KeySample sample;
    try {
      sample = sample(task, runtime);
    } catch (TaskFailure e) {
      throw runtime.report(e);
    }
    Path file = FileOutputFormat.getPathForWorkFile(task, FILE_PREFIX, "");
    KeySample.write(sample.slots(), file.getFileSystem(task.getConfiguration()).create(file));
  }

  /** Widens the windows until the mapper has emitted enough keys, or the budget is spent. */
  static KeySample sample(MapContext<?, ?, ?, ?> task, TaskRuntime runtime)
      throws IOException, InterruptedException {
    CombinedSplit combined = (CombinedSplit) task.getInputSplit();
    runtime.setInput(combined.input());
    SampleSize size =
        new SampleSize(runtime.plan.spec.shuffle, runtime.plan.reducers, runtime.plan.inputBytes);
    double wanted =
        Math.max(1, size.keys * (double) combined.getLength() / Math.max(1, size.inputBytes));
    // A task keeps more than its share, in case the other tasks find few keys.
    int capacity = (int) Math.min(size.keys, 4 * wanted + 100);
    long seed = 0x9E3779B97F4A7C15L * (task.getTaskAttemptID().getTaskID().getId() + 1);

    double window = size.firstWindow;
    boolean mayJump = true;
    KeySample sample = new KeySample(capacity, seed);
    long bytesRead = -1;
    while (true) {
      SamplePlan plan = new SamplePlan(combined.pieces(), size.stratum, window, mayJump, seed);
      if (plan.bytes > bytesRead * 1.1) {
        sample = new KeySample(capacity, seed);
        try {
          runMapper(task, runtime, plan, sample);
        } catch (TaskFailure e) {
          if (!plan.hasGaps) {
            throw e;
          }
          // A mapper that keeps state between lines may have failed only because of the gaps.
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

  private static void runMapper(
      MapContext<?, ?, ?, ?> task, TaskRuntime runtime, SamplePlan plan, KeySample sample)
      throws IOException, InterruptedException {
    JobConf conf = Classes.copy(task.getConfiguration());
    conf.setNumReduceTasks(runtime.plan.reducers);
    // Whatever the mapper writes on the side would be in the next pass's way.
    Path aside = new Path(FileOutputFormat.getOutputPath(task), "aside-" + UUID.randomUUID());
    conf.set(FileOutputFormat.OUTDIR, aside.toString());
    IsolatingLoader isolated =
        runtime.plan.placement.sharesJvm && runtime.plan.placement.mayShareState
            ? new IsolatingLoader(conf.getClassLoader())
            : null;
    if (isolated != null) {
      conf.setClassLoader(isolated);
    }
    ClassLoader outer = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(conf.getClassLoader());
    try (SplitReader reader =
        new SplitReader(
            runtime.input(), runtime.heap(), conf, plan.ranges, runtime.skips.unlisted())) {
      Class<?> keyClass = conf.getMapOutputKeyClass();
      SerDe keys = new SerDe(conf, keyClass);
      RecordWriter<Object, Object> toSample =
          new RecordWriter<Object, Object>() {
            @Override
            public void write(Object key, Object value) throws IOException {
              SerDe.checkType("key", key, keyClass);
              double weight = plan.weights.isEmpty() ? 1 : plan.weights.get(reader.pieceIndex());
              sample.add(() -> keys.toBytes(key), weight);
            }

            @Override
            public void close(TaskAttemptContext closing) {}
          };
      MapContext<Object, Object, Object, Object> context =
          Internals.trialContext(
              conf, task, reader, toSample, task.getOutputCommitter(), task.getInputSplit());
      reader.initialize(task.getInputSplit(), context);
      new MapperRunner(context, reader, runtime).run();
    } finally {
      Thread.currentThread().setContextClassLoader(outer);
      IOUtils.closeStream(isolated);

      Path work = FileOutputFormat.getWorkOutputPath(task);
      work.getFileSystem(task.getConfiguration()).delete(work, true);
    }
  }
}
