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

  public final int reducesAtOnce;

  /** Whether tasks run in the client's JVM. */
  public final boolean sharesJvm;

  /** Where a task in another JVM leaves its exception, if a client is waiting for it. */
  public final @Nullable String failureFolder;

  private Site(
      Heap mapHeap,
      Heap reduceHeap,
      int mapsAtOnce,
      int reducesAtOnce,
      boolean sharesJvm,
      @Nullable String failureFolder) {
    this.mapHeap = mapHeap;
    this.reduceHeap = reduceHeap;
    this.mapsAtOnce = mapsAtOnce;
    this.reducesAtOnce = reducesAtOnce;
    this.sharesJvm = sharesJvm;
    this.failureFolder = failureFolder;
  }

  public static Site ofThisProcess(int mapsAtOnce, int reducesAtOnce) {
    Heap heap = Heap.ofThisProcess();
    return new Site(heap, heap, mapsAtOnce, reducesAtOnce, true, null);
  }

  public static Site ofCluster(Heap mapHeap, Heap reduceHeap, @Nullable String failureFolder) {
    return new Site(mapHeap, reduceHeap, 1, 1, false, failureFolder);
  }

  public Site unattended() {
    return ofCluster(mapHeap, reduceHeap, null);
  }

  /** Whether tasks run at once in one JVM, and so need class loaders of their own. */
  public boolean isolatesTasks() {
    return mapsAtOnce > 1 || reducesAtOnce > 1;
  }

  public Heap heap(TaskType type) {
    return type == TaskType.MAP ? mapHeap : reduceHeap;
  }

  /** One task's share. */
  public Heap taskHeap(TaskType type) {
    return heap(type).sharedBy(type == TaskType.MAP ? mapsAtOnce : reducesAtOnce);
  }
}
