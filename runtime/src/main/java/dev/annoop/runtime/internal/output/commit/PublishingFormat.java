package dev.annoop.runtime.internal.output.commit;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.jspecify.annotations.Nullable;

/** Wraps the user's output format, to give the job its {@link PublishingCommitter}. */
public class PublishingFormat extends OutputFormat<Object, Object> {

  private @Nullable OutputFormat<Object, Object> format;
  private @Nullable OutputCommitter delegate;
  private @Nullable OutputCommitter committer;

  /** The key that names the user's format. */
  String key() {
    return MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR;
  }

  private OutputFormat<Object, Object> format(Configuration conf) {
    if (format == null) {
      format =
          Classes.<OutputFormat<Object, Object>>instance(JobRuntime.replaced(key(), conf), conf);
    }
    return format;
  }

  private OutputCommitter delegateCommitter(TaskAttemptContext task)
      throws IOException, InterruptedException {
    if (delegate == null) {
      delegate = format(task.getConfiguration()).getOutputCommitter(Staging.of(task));
    }
    return delegate;
  }

  @Override
  public void checkOutputSpecs(JobContext job) throws IOException, InterruptedException {
    // The job itself, since formats add settings and tokens here.
    Configuration conf = job.getConfiguration();
    WorkFolder work = WorkFolder.of(conf);
    conf.set(FileOutputFormat.OUTDIR, work.result.toString());
    try {
      format(conf).checkOutputSpecs(job);
    } finally {
      conf.set(FileOutputFormat.OUTDIR, work.output.toString());
    }
    // The local runner hangs if it cannot make a committer.
    TaskAttemptID attempt =
        new TaskAttemptID(Long.toString(System.currentTimeMillis()), 0, TaskType.MAP, 0, 0);
    getOutputCommitter(Internals.taskContext(Classes.copy(conf), attempt, null));
  }

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext task)
      throws IOException, InterruptedException {
    if (committer == null) {
      // The first of Annoop's code that a task runs.
      JobRuntime.isolate(task);
      committer =
          new PublishingCommitter(
              WorkFolder.of(task.getConfiguration()), delegateCommitter(task), task);
    }
    return committer;
  }

  @Override
  public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext task)
      throws IOException, InterruptedException {
    // Hadoop asks its instance for a committer first. MultipleOutputs makes others, and does not.
    boolean side = committer == null;
    if (side && WorkFolder.destination(task.getConfiguration()).sink != null) {
      throw new IOException(
          "MultipleOutputs writes files, and this output is no folder. Use a @SideOutput.");
    }
    if (side) {
      keepInWorkFolder(task.getConfiguration());
      String base = task.getConfiguration().get(HadoopKeys.BASE_NAME, "");
      if (base.contains("/") && delegateCommitter(task) instanceof PathOutputCommitter) {
        Path home = ((PathOutputCommitter) delegateCommitter(task)).getWorkPath();
        StagingFolders.prepareFor(new Path(home, base), task.getConfiguration());
      }
    }
    // A format and its committer must see the same output path. Side writers, of which there may be
    // thousands, go without a copy of the configuration where they can.
    TaskAttemptContext context =
        side && delegateCommitter(task) instanceof PathOutputCommitter
            ? task
            : Staging.withId(task, task.getTaskAttemptID());
    RecordWriter<Object, Object> writer = format(task.getConfiguration()).getRecordWriter(context);
    return side ? SideWriters.track(writer, task) : writer;
  }

  /** A full path into the output would go round the commit. */
  private static void keepInWorkFolder(Configuration conf) throws IOException {
    String base = conf.get(HadoopKeys.BASE_NAME, "");
    if (base.startsWith("/") || UserPaths.hasScheme(base)) {
      WorkFolder work = WorkFolder.of(conf);
      String full = new Path(work.output, base).toString();
      if (full.startsWith(work.output + "/") && !UserPaths.isWithin(full, work.path.toString())) {
        conf.set(HadoopKeys.BASE_NAME, full.substring(work.output.toString().length() + 1));
      }
    }
  }
}
