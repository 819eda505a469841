package dev.annoop.runtime.task;

import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * A combined task's attempt, as the mapper of one piece sees it: with a task number of its own, as
 * it would have uncombined. Its text stays the real attempt's, because committers name folders
 * after that.
 */
final class PieceAttemptId extends TaskAttemptID {
  private final TaskID piece;

  PieceAttemptId(org.apache.hadoop.mapreduce.TaskAttemptID real, int number) {
    super(TaskID.downgrade(real.getTaskID()), real.getId());
    piece = new TaskID(real.getJobID(), TaskType.MAP, number);
  }

  @Override
  public TaskID getTaskID() {
    return piece;
  }
}
