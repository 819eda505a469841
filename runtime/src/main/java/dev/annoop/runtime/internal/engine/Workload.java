package dev.annoop.runtime.internal.engine;

/** What an engine fits its buffers to. */
public final class Workload {
  final int maps;
  final int reducers;
  final long largestSplit;
  final long sideFileHeap;

  /** The split's size is that after decompression. */
  public Workload(int maps, int reducers, long largestSplit, long sideFileHeap) {
    this.maps = maps;
    this.reducers = reducers;
    this.largestSplit = largestSplit;
    this.sideFileHeap = sideFileHeap;
  }
}
