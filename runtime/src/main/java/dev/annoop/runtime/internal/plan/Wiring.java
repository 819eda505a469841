package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.engine.Workload;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.run.TaskMapper;
import dev.annoop.runtime.internal.run.ThreadedMapper;
import dev.annoop.runtime.internal.sample.Sampler;
import dev.annoop.runtime.internal.sample.SamplerMapper;
import dev.annoop.runtime.internal.spec.Destination;
import dev.annoop.runtime.internal.spec.Site;
import dev.annoop.runtime.internal.spec.TaskPlan;
import dev.annoop.runtime.internal.split.PieceGroup;
import dev.annoop.runtime.internal.split.PlannedJob;
import dev.annoop.runtime.internal.task.JobRuntime;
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
final class Wiring {
  private final JobPlan plan;
  private final ShuffleWiring shuffle;
  private final OutputWiring output;
  private final Job job;
  private final Configuration conf;
  private final Site site;
  private final StandIns standIns;

  /** Writes what the real job and the sampling job have in common. */
  Wiring(JobPlan plan, List<PieceGroup> splits) throws IOException {
    this.plan = plan;

    this.job = new PlannedJob(plan.base.getConfiguration(), splits);
    this.conf = job.getConfiguration();
    this.standIns = new StandIns(conf);
    long largest = splits.stream().mapToLong(PieceGroup::getLength).max().orElse(0);
    double expansion = plan.input.expandedBytes() / (double) Math.max(1, plan.input.bytes());
    Workload work =
        new Workload(
            splits.size(),
            plan.reducers,
            (long) (largest * expansion),
            plan.shipment.loaded.heapInUse());
    this.site = plan.engine.site(work);
    job.setInputFormatClass(PlannedJob.Format.class);
    conf.setLong(FileInputFormat.NUM_INPUT_FILES, plan.input.fileCount());
    this.output = new OutputWiring(plan.spec.mainOutput(), job, standIns);
    this.shuffle = new ShuffleWiring(plan.spec.shuffle, plan.reducers, site, job);
    if (conf.get(MultithreadedMapper.MAP_CLASS) != null) {
      standIns.replace(MultithreadedMapper.MAP_CLASS, ThreadedMapper.class);
    }
    plan.engine.settings(work, site).forEach(conf::set);
  }

  /** On the client, the job is never submitted, and only describes the work. */
  WiredJob sampling(boolean onClient) throws IOException {
    job.setJobName(job.getJobName() + " (sampling)");
    job.setMapperClass(SamplerMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(Sampler.NoRecords.class);
    Path parent =
        onClient ? UserPaths.fromFile(plan.engine.workspace().local()) : plan.engine.sharedFolder();
    FileOutputFormat.setOutputPath(job, new Path(parent, onClient ? "client-sample" : "sample"));
    conf.unset(MRJobConfig.MR_JOB_END_NOTIFICATION_URL);
    // The real job uses the same tokens afterwards.
    conf.setBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
    output.dropNamedOutputs();
    return finish(onClient && !site.sharesJvm ? Site.ofThisProcess(1, 1) : site, null, null);
  }

  WiredJob real(Destination destination, @Nullable String splitPoints) throws IOException {
    job.setMapperClass(TaskMapper.class);
    shuffle.connect(splitPoints != null);
    output.writeTo(plan.output.path());
    return finish(plan.detached ? site.unattended() : site, destination, splitPoints);
  }

  private WiredJob finish(
      Site where, @Nullable Destination destination, @Nullable String splitPoints)
      throws IOException {
    TaskPlan tasks =
        new TaskPlan(
            plan.spec,
            plan.driver,
            where,
            plan.reducers,
            plan.input.size(),
            plan.shipment.values,
            standIns.replaced,
            destination,
            splitPoints);
    if (!where.sharesJvm) {
      JobRuntime.send(tasks, job);
    }
    JobRuntime runtime = JobRuntime.open(tasks, plan.shipment.loaded);
    conf.set(JobRuntime.ID_KEY, runtime.id);
    return new WiredJob(job, runtime);
  }
}
