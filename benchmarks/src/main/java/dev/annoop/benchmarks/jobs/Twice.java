package dev.annoop.benchmarks.jobs;

import dev.annoop.runtime.Jobs;
import dev.annoop.runtime.driver.JobDriver;
import java.util.Arrays;
import java.util.ServiceLoader;

/**
 * Runs a job by its command line and then by {@code execute}, and prints the seconds of the second.
 */
public final class Twice {
  private Twice() {}

  /** Runs {@code JOB [options] INPUT... OUTPUT}. The first run writes beside the output. */
  public static void main(String[] args) {
    String[] first = args.clone();
    first[first.length - 1] += "-first";
    int exit = Jobs.run(first);
    if (exit != 0) {
      System.exit(exit);
    }
    JobDriver driver =
        ServiceLoader.load(JobDriver.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(each -> each.define().name().equals(args[0]))
            .findFirst()
            .orElseThrow();
    long started = System.nanoTime();
    driver.execute(Arrays.copyOfRange(args, 1, args.length));
    System.out.println((System.nanoTime() - started) / 1e9);
  }
}
