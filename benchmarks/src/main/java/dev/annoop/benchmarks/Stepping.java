package dev.annoop.benchmarks;

import dev.annoop.harness.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** What one more step adds to a local workflow, with two tasks at once in each of its phases. */
final class Stepping {
  private static final int STEPS = 10;

  private Stepping() {}

  static void time() throws IOException, InterruptedException {
    Path logs = Inputs.logs(10);
    double[] seconds =
        Race.medians(() -> relay("short", 0, logs), () -> relay("long", STEPS, logs));
    LocalRuns.checkAgree("short", "long");
    System.out.printf(
        Locale.ROOT,
        "%-52s %.2f s; each of %d more adds %.0f ms%n",
        "A workflow of two steps, 2 reducers",
        seconds[0],
        STEPS,
        1000 * (seconds[1] - seconds[0]) / STEPS);
  }

  private static Command relay(String output, int steps, Path input) throws IOException {
    return LocalRuns.start(
        "", output, LocalRuns.ANNOOP, "relay", "--reducers=2", "--steps=" + steps, input);
  }
}
