package dev.annoop.runtime.internal.split;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.listing.ListedFile;
import dev.annoop.runtime.internal.spec.InputSize;
import java.util.List;
import java.util.stream.Stream;

/** All of a job's inputs together. */
public final class InputPlans {
  public final List<InputPlan> each;
  public final List<PieceGroup> splits;

  public InputPlans(List<InputPlan> each) {
    this.each = each;
    this.splits = each.stream().flatMap(input -> input.splits().stream()).collect(toList());
  }

  public Stream<ListedFile> files() {
    return each.stream().flatMap(input -> input.listing().files().stream());
  }

  public int fileCount() {
    return each.stream().mapToInt(input -> input.listing().files().size()).sum();
  }

  public long bytes() {
    return each.stream().mapToLong(InputPlan::bytes).sum();
  }

  /** An estimate of the size after decompression. */
  public long expandedBytes() {
    return each.stream().mapToLong(InputPlan::expandedBytes).sum();
  }

  public InputSize size() {
    boolean archives = each.stream().anyMatch(input -> input.archives() > 0);
    return new InputSize(archives ? -1 : fileCount(), bytes());
  }
}
