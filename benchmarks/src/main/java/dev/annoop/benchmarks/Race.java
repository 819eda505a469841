package dev.annoop.benchmarks;

import dev.annoop.harness.Command;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;

/** Times whole processes in turn, so that a change in the machine's load hits all of them alike. */
final class Race {
  static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("RUNS", "3"));

  /** Prepares a run and starts its process; the clock starts with the process. */
  interface Entrant {
    Command start() throws IOException;
  }

  private Race() {}

  /** Each entrant's median, in seconds. */
  static double[] medians(Entrant... entrants) throws IOException, InterruptedException {
    double[][] seconds = new double[entrants.length][RUNS];
    for (int run = 0; run < RUNS; run++) {
      for (int i = 0; i < entrants.length; i++) {
        seconds[i][run] = seconds(entrants[i].start());
      }
    }
    return Arrays.stream(seconds).mapToDouble(Race::median).toArray();
  }

  /** Waits for a process that has just started. */
  static double seconds(Command command) throws IOException, InterruptedException {
    long started = System.nanoTime();
    command.await().succeeded();
    return (System.nanoTime() - started) / 1e9;
  }

  static double median(double[] times) {
    return Arrays.stream(times).sorted().toArray()[times.length / 2];
  }

  static void print(String what, double stock, double annoop) {
    System.out.printf(
        Locale.ROOT,
        "%-52s stock %6.2f s  Annoop %6.2f s  %5.2fx as fast%n",
        what,
        stock,
        annoop,
        stock / annoop);
  }

  static void checkAgree(Object stock, Object annoop) {
    if (!stock.equals(annoop)) {
      throw new AssertionError("The outputs differ:\n" + "%.500s%n%.500s".formatted(stock, annoop));
    }
  }
}
