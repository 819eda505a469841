package dev.annoop.runtime.internal.input;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.Stream;

/** All of a job's inputs together. */
public final class InputPlans {
  public final List<InputPlan> each;
  public final List<CombinedSplit> splits;

  public InputPlans(List<InputPlan> each) {
    this.each = each;
    this.splits = each.stream().flatMap(input -> input.splits().stream()).collect(toList());
  }

  public Stream<String> files() {
    return each.stream().flatMap(input -> input.scan.files());
  }

  public int fileCount() {
    return each.stream().mapToInt(input -> input.fileCount).sum();
  }

  public long bytes() {
    return each.stream().mapToLong(input -> input.bytes).sum();
  }

  /** An estimate of the size after decompression. */
  public long expandedBytes() {
    return each.stream().mapToLong(input -> input.scan.expandedBytes()).sum();
  }

  /** Returns -1 if some are archives, whose members are counted only as they are read. */
  public long knownFileCount() {
    return each.stream().anyMatch(input -> input.scan.hasArchives()) ? -1 : fileCount();
  }
}
