package dev.annoop.runtime.task;

import dev.annoop.runtime.commit.SideWriters;
import dev.annoop.runtime.common.LocalRun;
import dev.annoop.runtime.common.TaskFailure;
import dev.annoop.runtime.input.GroupReader;
import dev.annoop.runtime.input.PieceGroup;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;

/** Runs the user's mapper over a task's pieces. */
final class TaskMapper extends Mapper<Object, Object, Object, Object> {
  @Override
  public void run(Context context) throws IOException {
    LocalRun run = LocalRun.enter();
    try {
      new MapperRunner(context, GroupReader.of(context), run).run();
    } catch (TaskFailure e) {
      SideWriters.discardAll(context.getConfiguration());
      throw run.fail(e);
    }
    context
        .getCounter(FileInputFormatCounter.BYTES_READ)
        .increment(((PieceGroup) context.getInputSplit()).getLength());
  }
}
