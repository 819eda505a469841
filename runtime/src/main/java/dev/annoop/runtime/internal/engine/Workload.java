package dev.annoop.runtime.internal.engine;

/** What an engine fits its buffers to. */
public final class Workload {
  final int maps;
  final int reducers;
  final long largestSplit;
  final long sideFileHeap;
  final boolean plainSort;

  /** The split's size is that after decompression. */
  public Workload(int maps, int reducers, long largestSplit, long sideFileHeap, boolean plainSort) {
    this.maps = maps;
    this.reducers = reducers;
    this.largestSplit = largestSplit;
    this.sideFileHeap = sideFileHeap;
    this.plainSort = plainSort;
  }
}
