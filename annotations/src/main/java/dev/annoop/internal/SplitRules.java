package dev.annoop.internal;

import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the input formats that only supply a reader from those that list or split by themselves.
 */
public final class SplitRules {
  private static final Pattern PLAIN =
      Pattern.compile(
          "org\\.apache\\.hadoop\\.(mapred|mapreduce\\.lib\\.input)\\.(Sequence)?FileInputFormat");

  private SplitRules() {}

  /**
   * Whether the format overrides how Hadoop lists or splits files.
   *
   * @param declarer names the nearest class that declares a method with so many parameters
   */
  public static boolean makesOwnSplits(
      boolean mapred, BiFunction<String, Integer, String> declarer) {
    return !Stream.of(
            declarer.apply("getSplits", mapred ? 2 : 1),
            declarer.apply("listStatus", 1),
            declarer.apply("computeSplitSize", 3),
            declarer.apply("makeSplit", 4),
            declarer.apply("makeSplit", 5))
        .allMatch(owner -> PLAIN.matcher(owner).matches());
  }
}
