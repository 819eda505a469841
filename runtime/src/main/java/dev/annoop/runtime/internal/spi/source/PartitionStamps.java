package dev.annoop.runtime.internal.spi.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one input holds for each partition of the output, by that partition's key. */
public final class PartitionStamps {
  /** By the path of each piece. */
  public final Map<String, String> keys = new HashMap<>();

  /** Lines that are the same in a later scan only if the partition's rows are. */
  public final Map<String, List<String>> stamps = new HashMap<>();

  /** What all partitions depend on, such as the meaning of the columns. */
  public String basis = "";

  /** Where the input's history has come to, if it has one. */
  public String position = "";

  /**
   * The only partitions whose rows may have changed since the earlier position. Null if the history
   * does not tell.
   */
  public @Nullable Set<String> touched;

  public void add(String path, String key, Stream<String> lines) {
    if (keys.put(path, key) == null) {
      lines.forEach(stamps.computeIfAbsent(key, unused -> new ArrayList<>())::add);
    }
  }
}
