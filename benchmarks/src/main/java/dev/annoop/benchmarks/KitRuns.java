package dev.annoop.benchmarks;

import dev.annoop.benchmarks.jobs.CountPrefixesDriver;
import dev.annoop.testing.JobTester;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Times the test kit on a tiny job, as a suite of unit tests would use it. */
final class KitRuns {
  private static final int RUNS = 50;

  private KitRuns() {}

  static void time() {
    double[] millis = new double[1 + RUNS];
    for (int i = 0; i < millis.length; i++) {
      long started = System.nanoTime();
      List<String> lines =
          JobTester.of(new CountPrefixesDriver()).file("a", "200 a\n404 b\n200 c\n").run().lines();
      millis[i] = (System.nanoTime() - started) / 1e6;
      Race.checkAgree(List.of("200\t2", "404\t1"), lines);
    }
    double[] later = Arrays.stream(millis).skip(1).sorted().toArray();
    System.out.printf(
        Locale.ROOT,
        "A kit test: the first %.0f ms; of the next %d, median %.0f ms, slowest %.0f ms%n",
        millis[0],
        RUNS,
        later[RUNS / 2],
        later[RUNS - 1]);
  }
}
