package dev.annoop.runtime.common;

import java.io.IOException;

/** Says where a task was when it failed. Its cause is the task's own exception. */
public final class TaskFailure extends IOException {
  private static final long serialVersionUID = 1L;

  public TaskFailure(String where, Throwable cause) {
    super(where, cause);
  }
}
