package dev.annoop.runtime.internal.task;

import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.hadoop.mapred.Mapred;
import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.output.write.SideOutputs;
import dev.annoop.runtime.internal.settings.CounterNames;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;

/** Runs the user's mapper over a task's pieces. */
public final class TaskMapper extends Mapper<Object, Object, Object, Object> {
  @Override
  public void run(Context context) throws IOException, InterruptedException {
    TaskRuntime task = TaskRuntime.of(context.getConfiguration());
    CombinedSplit split = (CombinedSplit) context.getInputSplit();
    SideOutputs sides = new SideOutputs(context, task);
    try {
      new MapperRunner(context, split.reader(), task).run();
      sides.finish();
    } catch (TaskFailure e) {
      throw task.report(e);
    }
    count(context, CounterNames.LINES_PASSED_OVER, split.reader().ignoredLines(), false);
    count(context, CounterNames.SKIPPED_FILES, task.skips.counts.badFiles, task.input().skips());
    count(
        context, CounterNames.SKIPPED_RECORDS, task.skips.counts.badRecords, task.input().skips());
    context.getCounter(FileInputFormatCounter.BYTES_READ).increment(split.getLength());
  }

  private static void count(Context context, String name, long amount, boolean evenIfZero) {
    if (amount > 0 || evenIfZero) {
      context.getCounter(CounterNames.GROUP, name).increment(amount);
    }
  }

  /** Stands in for the mapper inside {@code MultithreadedMapper}, to fill its fields. */
  public static final class Threaded extends Mapper<Object, Object, Object, Object> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Configuration conf = context.getConfiguration();
      String name = JobRuntime.replaced(MultithreadedMapper.MAP_CLASS, conf);
      Mapred.mapper(TaskRuntime.of(conf).create(name, conf)).run(context);
    }
  }
}
