package dev.annoop.runtime.internal.model;

import java.io.Serializable;

/**
 * The memory that the client or a task can count on. Every limit on the size of input follows it.
 */
public final class Heap implements Serializable {
  private static final long serialVersionUID = 1L;

  public final long bytes;
  private final String remedy;

  public Heap(long bytes, String remedy) {
    this.bytes = bytes;
    this.remedy = remedy;
  }

  public static Heap ofThisProcess() {
    return new Heap(Runtime.getRuntime().maxMemory(), "Raise the heap with -Xmx in HADOOP_OPTS");
  }

  public Heap sharedBy(int tasks) {
    return tasks == 1 ? this : new Heap(bytes / tasks, remedy + ", or lower --threads");
  }

  /**
   * Such as "32.0 MB, the limit for a heap of 256.0 MB. Raise the heap with ...", with no full
   * stop.
   */
  public String explain(String limit) {
    return limit + ", the limit for " + this;
  }

  @Override
  public String toString() {
    return "a heap of " + Sizes.format(bytes) + ". " + remedy;
  }
}
