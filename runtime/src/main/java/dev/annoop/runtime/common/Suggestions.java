package dev.annoop.runtime.common;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Guesses what a mistyped name was meant to be. */
public final class Suggestions {
  private Suggestions() {}

  /** A sentence with a space after it, or "" if no name is close. */
  public static String didYouMean(String typed, Collection<String> names) {
    String wanted = bare(typed);
    return names.stream()
        .filter(
            name ->
                distance(wanted, bare(name)) <= Math.max(1, wanted.length() / 3)
                    || (wanted.length() > 2 && bare(name).startsWith(wanted)))
        .min(Comparator.comparingInt(name -> distance(wanted, bare(name))))
        .map(name -> "Did you mean '" + name + "'? ")
        .orElse("");
  }

  private static String bare(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
  }

  /** The edits between two words, with swapped neighbours as one. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(change, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
