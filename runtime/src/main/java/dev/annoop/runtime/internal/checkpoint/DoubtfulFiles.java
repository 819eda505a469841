package dev.annoop.runtime.internal.checkpoint;

import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import java.util.ArrayList;
import java.util.List;

/**
 * The files of one run that have changed or are in doubt. {@code --on-changed} acts on all of them
 * at once, so the user is shown more than the first.
 */
final class DoubtfulFiles {
  private static final int MOST_NAMED = 10;

  private final List<String> names = new ArrayList<>();
  private final List<String> reasons = new ArrayList<>();
  private int count;

  void add(String name, String reason) {
    if (count++ < MOST_NAMED) {
      names.add(name);
      reasons.add(name + " " + reason);
    }
  }

  boolean isEmpty() {
    return count == 0;
  }

  Refusal refusal(String advice) {
    return count == 1
        ? Refusal.of("Input %s. %s", reasons.get(0), advice)
        : Refusal.of(
            "%s may hold rows that were read, and --on-changed applies to each: %s. %s",
            Sizes.count(count, "input file"), join("; ", reasons), advice);
  }

  /** A line of the summary, which says what became of them. */
  String summary(String fate) {
    return Sizes.count(count, "file") + ", " + fate + ": " + join(", ", names);
  }

  private String join(String separator, List<String> first) {
    return String.join(separator, first) + (count > first.size() ? separator + "and others" : "");
  }
}
