package dev.annoop.benchmarks.jobs;

import dev.annoop.runtime.Jobs;

/** Runs a job twice in one JVM, and prints the seconds that the second run took. */
public final class Twice {
  private Twice() {}

  /** Takes {@code JOB [options] INPUT... OUTPUT}. The first run writes beside the output. */
  public static void main(String[] args) {
    String[] first = args.clone();
    first[first.length - 1] += "-first";
    int exit = Jobs.run(first);
    long started = System.nanoTime();
    exit += Jobs.run(args);
    System.out.println((System.nanoTime() - started) / 1e9);
    System.exit(exit);
  }
}
