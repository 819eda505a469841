package dev.annoop.runtime.internal.skip;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.stream.LongStream;

/** What some tasks have read and skipped. */
public final class Tally {
  public long files;
  public long badFiles;
  public long records;
  public long badRecords;

  /** An estimate of the stored bytes that the bad records fill. */
  long badBytes;

  /** Over a whole job, this comes to 0 unless only some chunks of a file were skipped. */
  long partialFiles;

  void add(Tally other) {
    files += other.files;
    badFiles += other.badFiles;
    records += other.records;
    badRecords += other.badRecords;
    badBytes += other.badBytes;
    partialFiles += other.partialFiles;
  }

  static Tally parse(String text) {
    long[] numbers = Arrays.stream(text.split("_", -1)).mapToLong(Long::parseLong).toArray();
    Tally tally = new Tally();
    tally.files = numbers[0];
    tally.badFiles = numbers[1];
    tally.records = numbers[2];
    tally.badRecords = numbers[3];
    tally.badBytes = numbers[4];
    tally.partialFiles = numbers[5];
    return tally;
  }

  /** Fit for a file's name. */
  @Override
  public String toString() {
    return LongStream.of(files, badFiles, records, badRecords, badBytes, partialFiles)
        .mapToObj(Long::toString)
        .collect(joining("_"));
  }
}
