package dev.annoop.runtime.internal.hadoop;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Says where a task was when it failed. Its cause is the task's own exception. */
public final class TaskFailure extends IOException {
  private static final long serialVersionUID = 1L;

  /** The full path of the input file that the task was reading. */
  public final @Nullable String file;

  public TaskFailure(String where, @Nullable String file, Throwable cause) {
    super(where, cause);
    this.file = file;
  }
}
