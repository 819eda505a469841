package dev.annoop.runtime.internal.spec;

import java.io.Serializable;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** What tasks need to know of where they run. */
public final class Site implements Serializable {
  private static final long serialVersionUID = 1L;

  public final Heap mapHeap;
  public final Heap reduceHeap;

  /** How many map tasks divide {@link #mapHeap}. */
  public final int mapsAtOnce;

  /** Whether tasks run in the client's JVM. */
  public final boolean sharesJvm;

  /** Where a task in another JVM leaves its exception, if a client is waiting for it. */
  public final @Nullable String failureFolder;

  public Site(
      Heap mapHeap,
      Heap reduceHeap,
      int mapsAtOnce,
      boolean sharesJvm,
      @Nullable String failureFolder) {
    this.mapHeap = mapHeap;
    this.reduceHeap = reduceHeap;
    this.mapsAtOnce = mapsAtOnce;
    this.sharesJvm = sharesJvm;
    this.failureFolder = failureFolder;
  }

  public Site unattended() {
    return new Site(mapHeap, reduceHeap, mapsAtOnce, sharesJvm, null);
  }

  public Heap heap(TaskType type) {
    return type == TaskType.MAP ? mapHeap : reduceHeap;
  }
}
