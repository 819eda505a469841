package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.files.Futures;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.split.PieceGroup;
import dev.annoop.runtime.internal.task.JobRuntime;
import dev.annoop.runtime.internal.task.TaskRuntime;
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
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/**
 * Runs the sampling job's tasks on the client's own threads, which saves starting a job. They read
 * the same windows, and so choose the same points.
 */
public final class ClientSampling {
  /** How long the client may sample before it leaves the work to the cluster. */
  private static final String SECONDS_KEY = "annoop.sampling.client.seconds";

  /** About what a job on YARN costs. */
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

  public boolean isWithinBounds() {
    return nanos > 0 && (isLocal || sampler.leastBytes() <= SamplePlan.BUDGET);
  }

  /**
   * Empty if that took too long, or if the mapper failed: it may need something that only tasks
   * have.
   */
  public Optional<SplitPoints> run(Job job, JobRuntime runtime, BooleanSupplier interrupted)
      throws IOException, InterruptedException {
    long started = System.nanoTime();
    ExecutorService pool =
        Executors.newFixedThreadPool(runtime.plan.site.mapsAtOnce, Futures::daemon);
    List<Future<KeySample>> tasks = new ArrayList<>();
    try {
      for (PieceGroup split : sampler.splits()) {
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

  private static MapContext<?, ?, ?, ?> context(Job job, PieceGroup split, int number)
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
    FileOutputCommitter committer =
        new FileOutputCommitter(
            FileOutputFormat.getOutputPath(job), new TaskAttemptContextImpl(conf, attempt));
    conf.set(MRJobConfig.TASK_OUTPUT_DIR, committer.getWorkPath().toString());
    return new MapContextImpl<>(
        conf, attempt, null, null, committer, new TaskAttemptContextImpl.DummyReporter(), split);
  }
}
