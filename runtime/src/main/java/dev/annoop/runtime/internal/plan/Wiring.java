package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.hadoop.isolate.IsolatingLoader;
import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskPlan;
import dev.annoop.runtime.internal.output.OutputWiring;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.Placement;
import dev.annoop.runtime.internal.shuffle.ShuffleWiring;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** Writes a plan into Hadoop's keys, with Annoop's classes standing in for the user's. */
public final class Wiring {
  private final JobPlan plan;
  private final ShuffleWiring shuffle;
  private final OutputWiring output;
  private final Job job;
  private final Configuration conf;
  private final TaskPlan tasks;

  /** Writes what the real job and the sampling job have in common. */
  Wiring(JobPlan plan, List<CombinedSplit> splits) throws IOException {
    this.plan = plan;

    this.job = TaskWiring.newJob(plan.base.getConfiguration(), splits);
    this.conf = job.getConfiguration();

    long largest = splits.stream().mapToLong(CombinedSplit::getLength).max().orElse(0);
    double expansion = plan.input.expandedBytes() / (double) Math.max(1, plan.input.bytes());
    Placement placement =
        plan.engine.configure(
            conf,
            splits.size(),
            plan.reducers,
            (long) (largest * expansion),
            plan.shipment.loaded.heapInUse());
    tasks = new TaskPlan(plan.spec, plan.driver, plan.reducers, placement);
    tasks.inputFiles = plan.input.knownFileCount();
    tasks.inputBytes = plan.input.bytes();
    tasks.values.putAll(plan.shipment.values);
    TaskWiring.input(job, tasks);
    conf.setLong(FileInputFormat.NUM_INPUT_FILES, plan.input.fileCount());
    this.output = new OutputWiring(plan.spec.mainOutput(), job, tasks);
    this.shuffle = new ShuffleWiring(plan.spec.shuffle, plan.reducers, placement, job);
  }

  /** On the client, the job is never submitted, and only describes the work. */
  WiredJob sampling(boolean onClient) throws IOException {
    job.setJobName(job.getJobName() + " (sampling)");
    TaskWiring.sampling(job, output);
    Path parent =
        onClient ? UserPaths.fromFile(plan.engine.workspace.local()) : plan.engine.sharedFolder();
    FileOutputFormat.setOutputPath(job, new Path(parent, onClient ? "client-sample" : "sample"));
    expectAnotherJob(conf);

    tasks.placement =
        onClient && !tasks.placement.sharesJvm ? Placement.ofThisProcess(1, 1) : tasks.placement;
    return finish();
  }

  /**
   * For a job that is not the run's last, which sends the end notification and uses the same
   * tokens.
   */
  public static void expectAnotherJob(Configuration conf) {
    conf.unset(MRJobConfig.MR_JOB_END_NOTIFICATION_URL);
    conf.setBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
  }

  WiredJob mainJob(Destination destination, @Nullable String splitPoints) throws IOException {
    shuffle.connect();
    TaskWiring.mainJob(job, plan.spec.shuffle, splitPoints != null);
    output.writeTo(plan.output.path(), destination);
    if (plan.detached) {
      tasks.placement.clientFolder = null;
    }
    tasks.destination = destination;
    tasks.splitPoints = splitPoints;
    return finish();
  }

  private WiredJob finish() throws IOException {
    if (tasks.placement.isolatesTasks()
        || tasks.destination == null
        || tasks.inputBytes > Sizes.MB) {
      tasks.placement.mayShareState =
          IsolatingLoader.isNeededFor(
              JavaSerializer.classesIn(tasks), plan.base.getConfiguration());
    }
    if (!tasks.placement.sharesJvm) {
      JobRuntime.send(tasks, job);
    }
    JobRuntime runtime = JobRuntime.open(tasks, plan.shipment.loaded);
    conf.set(JobRuntime.ID_KEY, runtime.id);
    return new WiredJob(job, runtime);
  }
}
