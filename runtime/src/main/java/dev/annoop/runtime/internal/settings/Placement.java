package dev.annoop.runtime.internal.settings;

import dev.annoop.runtime.internal.spi.Heap;
import java.io.Serializable;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** What tasks need to know of where they run. */
public final class Placement implements Serializable {
  private static final long serialVersionUID = 1L;

  public final Heap mapHeap;
  public final Heap reduceHeap;

  /** How many map tasks divide {@link #mapHeap}. */
  public final int mapsAtOnce;

  public final int reducesAtOnce;

  /** Whether tasks run in the client's JVM. */
  public final boolean sharesJvm;

  /** False only if the job's classes are known to have no static state and no threads. */
  public final boolean mayShareState;

  /** Where a task in another JVM leaves its exception and its notes, if a client waits for it. */
  public final @Nullable String clientFolder;

  private Placement(
      Heap mapHeap,
      Heap reduceHeap,
      int mapsAtOnce,
      int reducesAtOnce,
      boolean sharesJvm,
      boolean mayShareState,
      @Nullable String clientFolder) {
    this.mapHeap = mapHeap;
    this.reduceHeap = reduceHeap;
    this.mapsAtOnce = mapsAtOnce;
    this.reducesAtOnce = reducesAtOnce;
    this.sharesJvm = sharesJvm;
    this.mayShareState = mayShareState;
    this.clientFolder = clientFolder;
  }

  public static Placement ofThisProcess(int mapsAtOnce, int reducesAtOnce) {
    Heap heap = Heap.ofThisProcess();
    return new Placement(heap, heap, mapsAtOnce, reducesAtOnce, true, true, null);
  }

  public static Placement ofCluster(Heap mapHeap, Heap reduceHeap, @Nullable String clientFolder) {
    return new Placement(mapHeap, reduceHeap, 1, 1, false, true, clientFolder);
  }

  public Placement withoutSharedState() {
    return new Placement(
        mapHeap, reduceHeap, mapsAtOnce, reducesAtOnce, sharesJvm, false, clientFolder);
  }

  /** Whether tasks run at once in one JVM, and so need class loaders of their own. */
  public boolean isolatesTasks() {
    return mayShareState && (mapsAtOnce > 1 || reducesAtOnce > 1);
  }

  public Heap heap(TaskType type) {
    return type == TaskType.MAP ? mapHeap : reduceHeap;
  }

  /** One task's share. */
  public Heap taskHeap(TaskType type) {
    return heap(type).sharedBy(type == TaskType.MAP ? mapsAtOnce : reducesAtOnce);
  }
}
