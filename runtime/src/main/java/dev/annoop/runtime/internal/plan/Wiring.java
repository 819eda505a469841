package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.hadoop.isolate.IsolatingLoader;
import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskPlan;
import dev.annoop.runtime.internal.output.OutputWiring;
import dev.annoop.runtime.internal.request.JobStep;
import dev.annoop.runtime.internal.sample.RangePartitioner;
import dev.annoop.runtime.internal.sample.Sampler;
import dev.annoop.runtime.internal.sample.SamplerMapper;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.Placement;
import dev.annoop.runtime.internal.shuffle.ShuffleWiring;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.table.Connectors;
import dev.annoop.runtime.internal.task.PlannedJob;
import dev.annoop.runtime.internal.task.TaskCombiner;
import dev.annoop.runtime.internal.task.TaskMapper;
import dev.annoop.runtime.internal.task.TaskReducer;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** Writes a plan into Hadoop's keys, with Annoop's classes standing in for the user's. */
public final class Wiring {
  private final JobPlan plan;
  private final ShuffleWiring shuffle;
  private final OutputWiring output;
  private final Job job;
  private final Configuration conf;
  private final Placement placement;
  private final TaskPlan.Builder tasks = new TaskPlan.Builder();

  /** Writes what the real job and the sampling job have in common. */
  public Wiring(JobPlan plan, List<CombinedSplit> splits) throws IOException {
    this.plan = plan;
    this.job = new PlannedJob(plan.base.getConfiguration(), splits);
    this.conf = job.getConfiguration();
    Connectors.hideCatalogs(conf);
    long largest = splits.stream().mapToLong(CombinedSplit::getLength).max().orElse(0);
    double expansion = plan.input.expandedBytes() / (double) Math.max(1, plan.input.bytes());
    placement =
        plan.engine.configure(
            conf,
            splits.size(),
            plan.reducers,
            (long) (largest * expansion),
            plan.shipment.loaded.heapInUse());
    tasks.inputFiles = plan.input.knownFileCount();
    tasks.inputBytes = plan.input.bytes();
    tasks.values.putAll(plan.shipment.values);
    job.setInputFormatClass(PlannedJob.Format.class);
    if (conf.get(MultithreadedMapper.MAP_CLASS) != null) {
      tasks.replace(conf, MultithreadedMapper.MAP_CLASS, TaskMapper.Threaded.class);
    }
    conf.setLong(FileInputFormat.NUM_INPUT_FILES, plan.input.fileCount());
    this.output = new OutputWiring(plan.spec.mainOutput(), job, tasks);
    this.shuffle = new ShuffleWiring(plan.spec.shuffle, plan.reducers, placement, job);
  }

  /** The small job that runs the mapper on a sample. On the client, it only describes the work. */
  public WiredJob sampling(boolean onClient) throws IOException {
    job.setJobName(job.getJobName() + " (sampling)");
    job.setMapperClass(SamplerMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(Sampler.NoRecords.class);
    output.dropNamedOutputs(Sampler.NoRecords.class);
    Path parent =
        onClient ? UserPaths.fromFile(plan.engine.workspace.local()) : plan.engine.sharedFolder();
    FileOutputFormat.setOutputPath(job, new Path(parent, onClient ? "client-sample" : "sample"));
    expectAnotherJob();
    return finish(onClient && !placement.sharesJvm ? Placement.ofThisProcess(1, 1) : placement);
  }

  /** Only the run's last job sends the end notification, and gives up the tokens. */
  private void expectAnotherJob() {
    conf.unset(MRJobConfig.MR_JOB_END_NOTIFICATION_URL);
    conf.setBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
  }

  /** The real job. The split points are given as the place where tasks find them. */
  public WiredJob mainJob(Destination destination, @Nullable String splitPoints)
      throws IOException {
    shuffle.connect();
    job.setMapperClass(TaskMapper.class);
    job.setReducerClass(TaskReducer.class);
    if (plan.spec.shuffle.combiner != null) {
      job.setCombinerClass(TaskCombiner.class);
    }
    if (splitPoints != null) {
      job.setPartitionerClass(RangePartitioner.class);
    }
    output.writeTo(destination);
    if (plan.step.role != JobStep.Role.LAST) {
      expectAnotherJob();
    }
    tasks.destination = destination;
    tasks.splitPoints = splitPoints;
    return finish(
        plan.detached
            ? Placement.ofCluster(placement.mapHeap, placement.reduceHeap, null)
            : placement);
  }

  private WiredJob finish(Placement place) throws IOException {
    TaskPlan told = new TaskPlan(plan.spec, plan.driver, plan.reducers, place, tasks);
    // Reading the user's classes takes longer than it would save a tiny job.
    if ((place.isolatesTasks() || tasks.destination == null || tasks.inputBytes > Sizes.MB)
        && !IsolatingLoader.isNeededFor(
            JavaSerializer.classesIn(told), plan.base.getConfiguration())) {
      told = new TaskPlan(plan.spec, plan.driver, plan.reducers, place.withoutSharedState(), tasks);
    }
    if (!place.sharesJvm) {
      JobRuntime.send(told, job);
    }
    JobRuntime runtime = JobRuntime.open(told, plan.shipment.loaded);
    conf.set(JobRuntime.ID_KEY, runtime.id);
    return new WiredJob(job, runtime);
  }
}
