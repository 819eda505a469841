package dev.annoop.runtime.internal.mapred;

import dev.annoop.runtime.internal.hadoop.Classes;
import java.io.IOException;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobConfigurable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;

/** What {@code mapred} mappers and reducers expect of the task around them. */
final class MapredTasks {
  private MapredTasks() {}

  static void configure(JobConfigurable task, TaskInputOutputContext<?, ?, ?, ?> context)
      throws IOException {
    JobConf conf = Classes.jobConf(context.getConfiguration());
    // Hadoop points this at the job's own folder, where a failed attempt's files would stay.
    if (context.getOutputCommitter() instanceof PathOutputCommitter) {
      Path work = ((PathOutputCommitter) context.getOutputCommitter()).getWorkPath();
      if (work != null) {
        conf.set(MRJobConfig.TASK_OUTPUT_DIR, work.toString());
      }
    }
    if (task instanceof Configurable) {
      ((Configurable) task).setConf(conf);
    }
    task.configure(conf);
  }

  static OutputCollector<Object, Object> collector(
      TaskInputOutputContext<?, ?, Object, Object> context) {
    return (key, value) -> {
      try {
        context.write(key, value);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException(e);
      }
    };
  }
}
