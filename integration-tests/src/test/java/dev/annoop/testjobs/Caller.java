package dev.annoop.testjobs;

import dev.annoop.examples.SortNumbersDriver;
import dev.annoop.runtime.JobException;

/** A program that runs a job from Java, and prints what it learns of a failure. */
public final class Caller {
  private Caller() {}

  public static void main(String[] args) {
    try {
      System.out.println(
          new SortNumbersDriver()
              .withSetting("mapreduce.map.maxattempts", "1")
              .execute(args)
              .recordsWritten());
    } catch (JobException e) {
      System.out.println(
          e.isRefusal()
              + " "
              + e.getCause().getClass().getName()
              + " "
              + e.inputFile().orElseThrow());
    }
  }
}
