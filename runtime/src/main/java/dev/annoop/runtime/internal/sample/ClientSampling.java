package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Runs the sampling job's tasks on the client's own threads, which saves starting a job. They read
 * the same windows, and so choose the same points.
 */
public final class ClientSampling {
  /** How long the client may sample before it leaves the work to the cluster. */
  private static final String SECONDS_KEY = "annoop.sampling.client.seconds";

  /** A job on YARN costs about this long. */
  private static final long SECONDS = 20;

  private final Sampler sampler;
  private final boolean isLocal;
  private final long nanos;

  /** Under the local runner a job would run on this machine too, so there are no bounds. */
  public ClientSampling(Sampler sampler, boolean isLocal, Configuration conf) {
    this.sampler = sampler;
    this.isLocal = isLocal;
    this.nanos =
        TimeUnit.SECONDS.toNanos(conf.getLong(SECONDS_KEY, isLocal ? Long.MAX_VALUE : SECONDS));
  }

  /** Whether the sample is small enough to take here. */
  public boolean isWithinBounds() {
    return nanos > 0 && (isLocal || sampler.leastBytes() <= SamplePlan.BUDGET);
  }

  /** Returns nothing if sampling takes too long, or if the mapper fails outside a real task. */
  public Optional<SplitPoints> run(Job job, JobRuntime runtime, BooleanSupplier interrupted)
      throws IOException, InterruptedException {
    long started = System.nanoTime();
    ExecutorService pool =
        Executors.newFixedThreadPool(runtime.plan.placement.mapsAtOnce, Futures::daemon);
    List<Future<KeySample>> tasks = new ArrayList<>();
    try {
      for (CombinedSplit split : sampler.splits()) {
        MapContext<?, ?, ?, ?> task = context(job, split, tasks.size());
        tasks.add(pool.submit(() -> SamplerMapper.sample(task, TaskRuntime.start(task))));
      }
      pool.shutdown();
      while (!pool.awaitTermination(50, TimeUnit.MILLISECONDS)) {
        if (interrupted.getAsBoolean()) {
          throw new InterruptedException();
        }
        if (System.nanoTime() - started > nanos) {
          return Optional.empty();
        }
      }
      KeySample all = sampler.emptySample();
      for (Future<KeySample> task : tasks) {
        all.addAll(task.get().slots());
      }
      return Optional.of(sampler.points(all, job));
    } catch (ExecutionException e) {
      return Optional.empty();
    } finally {
      runtime.stop();
      pool.shutdownNow();
      // Until then, a mapper may still write in the run's scratch folder.
      boolean unused = pool.awaitTermination(2, TimeUnit.SECONDS);
    }
  }

  private static MapContext<?, ?, ?, ?> context(Job job, CombinedSplit split, int number)
      throws IOException {
    JobConf conf = Classes.copy(job.getConfiguration());
    TaskAttemptID attempt =
        org.apache.hadoop.mapred.TaskAttemptID.downgrade(
            new TaskAttemptID("client", 0, TaskType.MAP, number, 0));
    conf.set(MRJobConfig.ID, attempt.getJobID().toString());
    conf.set(MRJobConfig.TASK_ID, attempt.getTaskID().toString());
    conf.set(MRJobConfig.TASK_ATTEMPT_ID, attempt.toString());
    conf.setBoolean(MRJobConfig.TASK_ISMAP, true);
    conf.setInt(MRJobConfig.TASK_PARTITION, number);
    TaskAttemptContext task = Internals.taskContext(conf, attempt, null);
    FileOutputCommitter committer =
        new FileOutputCommitter(FileOutputFormat.getOutputPath(job), task);
    conf.set(MRJobConfig.TASK_OUTPUT_DIR, committer.getWorkPath().toString());
    return Internals.trialContext(conf, task, null, null, committer, split);
  }
}
