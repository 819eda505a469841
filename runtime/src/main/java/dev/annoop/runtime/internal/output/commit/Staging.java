package dev.annoop.runtime.internal.output.commit;

import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;

/**
 * Shows the format's own committer the work folder in place of the output. As the job's committer
 * factory, it does the same for any file format that a task creates.
 */
public final class Staging extends PathOutputCommitterFactory {

  static JobConf of(Configuration conf) throws IOException {
    JobConf staged = unredirected(conf);
    staged.set(FileOutputFormat.OUTDIR, WorkFolder.of(conf).result.toString());
    String attempt = TaskRuntime.attemptOf(conf);
    if (attempt != null) {
      staged.set(MRJobConfig.TASK_ATTEMPT_ID, attempt);
    }
    return staged;
  }

  private static JobConf unredirected(Configuration conf) {
    JobConf copy = Classes.copy(conf);
    copy.set(COMMITTER_FACTORY_CLASS, JobRuntime.replaced(COMMITTER_FACTORY_CLASS, conf));
    return copy;
  }

  static JobContext of(JobContext job) throws IOException {
    return Internals.jobContext(of(job.getConfiguration()), job.getJobID());
  }

  static TaskAttemptContext of(TaskAttemptContext task) throws IOException {
    String attempt = TaskRuntime.attemptOf(task.getConfiguration());
    return withId(task, attempt == null ? task.getTaskAttemptID() : TaskAttemptID.forName(attempt));
  }

  static TaskAttemptContext withId(TaskAttemptContext task, TaskAttemptID id) throws IOException {
    return Internals.taskContext(of(task.getConfiguration()), id, task);
  }

  @Override
  public PathOutputCommitter createOutputCommitter(Path output, TaskAttemptContext task)
      throws IOException {
    WorkFolder work = WorkFolder.of(task.getConfiguration());
    return work.output.equals(output)
        ? createCommitter(work.result, of(task))
        : getCommitterFactory(output, unredirected(task.getConfiguration()))
            .createOutputCommitter(output, task);
  }
}
