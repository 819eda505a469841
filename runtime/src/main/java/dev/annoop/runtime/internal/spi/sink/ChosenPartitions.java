package dev.annoop.runtime.internal.spi.sink;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import java.io.Serializable;
import java.util.Set;
import java.util.TreeSet;

/** The partitions of an output that a run with {@code --only-changed} replaces. */
public final class ChosenPartitions implements Serializable {
  private static final long serialVersionUID = 1L;

  public final PartitionKeys keys;
  private final TreeSet<String> chosen;

  public ChosenPartitions(PartitionKeys keys, Set<String> chosen) {
    this.keys = keys;
    this.chosen = new TreeSet<>(chosen);
  }

  /** Whether this is the key of one of them, or the start of it. */
  public boolean hasAnyIn(String key) {
    String next = chosen.ceiling(key);
    return next != null && next.startsWith(key);
  }

  /** Fails a run that has rows for any other partition, whose input it has not read. */
  public void checkWritten(String key) throws FatalException {
    if (!chosen.contains(key)) {
      throw FatalException.of(
          "The job has written a row for the partition %s, whose input has not changed. Under"
              + " --only-changed, each row must stay in the partition that it has come from. A"
              + " bucket or a truncation needs a column of the same type in both tables.",
          Escapes.show(key.replaceFirst("/$", "")));
    }
  }
}
