package dev.annoop.runtime.internal.spi;

import java.io.Serializable;

/** The memory of the client or of a task, from which all limits on input size follow. */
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

  /** Adds the heap's size and how to raise it to a limit's text, with no full stop. */
  public String explain(String limit) {
    return limit + ", the limit for " + this;
  }

  @Override
  public String toString() {
    return "a heap of " + Sizes.format(bytes) + ". " + remedy;
  }
}
