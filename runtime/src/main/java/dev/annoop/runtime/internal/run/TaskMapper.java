package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.fault.TaskFailure;
import dev.annoop.runtime.internal.split.PieceGroup;
import dev.annoop.runtime.internal.task.Counts;
import dev.annoop.runtime.internal.task.TaskRuntime;
import dev.annoop.runtime.internal.write.SideOutputs;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;

/** Runs the user's mapper over a task's pieces. */
public final class TaskMapper extends Mapper<Object, Object, Object, Object> {
  @Override
  public void run(Context context) throws IOException, InterruptedException {
    TaskRuntime task = TaskRuntime.of(context.getConfiguration());
    PieceGroup split = (PieceGroup) context.getInputSplit();
    SideOutputs sides = new SideOutputs(context, task);
    try {
      new MapperRunner(context, split.reader(), task).run();
      sides.finish();
    } catch (TaskFailure e) {
      throw task.report(e);
    }
    if (split.reader().passedOver() > 0) {
      context
          .getCounter(Counts.GROUP, Counts.LINES_PASSED_OVER)
          .increment(split.reader().passedOver());
    }
    if (task.input().skips()) {
      context.getCounter(Counts.GROUP, Counts.SKIPPED_FILES).increment(task.skips.tally.badFiles);
      context
          .getCounter(Counts.GROUP, Counts.SKIPPED_RECORDS)
          .increment(task.skips.tally.badRecords);
    }
    context.getCounter(FileInputFormatCounter.BYTES_READ).increment(split.getLength());
  }
}
