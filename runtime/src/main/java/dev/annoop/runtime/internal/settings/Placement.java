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
  public int mapsAtOnce = 1;

  public int reducesAtOnce = 1;

  /** Whether tasks run in the client's JVM. */
  public boolean sharesJvm;

  /** False only if the job's classes are known to have no static state and no threads. */
  public boolean mayShareState = true;

  /**
   * Where a task in another JVM leaves its exception and its notes, if a client is waiting for it.
   */
  public @Nullable String clientFolder;

  private Placement(Heap mapHeap, Heap reduceHeap) {
    this.mapHeap = mapHeap;
    this.reduceHeap = reduceHeap;
  }

  public static Placement ofThisProcess(int mapsAtOnce, int reducesAtOnce) {
    Placement local = new Placement(Heap.ofThisProcess(), Heap.ofThisProcess());
    local.mapsAtOnce = mapsAtOnce;
    local.reducesAtOnce = reducesAtOnce;
    local.sharesJvm = true;
    return local;
  }

  public static Placement ofCluster(Heap mapHeap, Heap reduceHeap, @Nullable String clientFolder) {
    Placement cluster = new Placement(mapHeap, reduceHeap);
    cluster.clientFolder = clientFolder;
    return cluster;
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
