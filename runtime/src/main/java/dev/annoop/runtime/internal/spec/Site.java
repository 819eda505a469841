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

  /** Where a task that fails leaves its exception, or null if tasks run in the client's JVM. */
  public final @Nullable String failureFolder;

  public Site(Heap mapHeap, Heap reduceHeap, int mapsAtOnce, @Nullable String failureFolder) {
    this.mapHeap = mapHeap;
    this.reduceHeap = reduceHeap;
    this.mapsAtOnce = mapsAtOnce;
    this.failureFolder = failureFolder;
  }

  public boolean sharesJvm() {
    return failureFolder == null;
  }

  public Heap heap(TaskType type) {
    return type == TaskType.MAP ? mapHeap : reduceHeap;
  }
}
