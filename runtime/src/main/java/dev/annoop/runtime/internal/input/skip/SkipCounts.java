package dev.annoop.runtime.internal.input.skip;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.stream.LongStream;

/** What some tasks have read and skipped. */
public final class SkipCounts {
  public long files;
  public long badFiles;
  public long records;
  public long badRecords;

  /** An estimate of the stored bytes that the bad records fill. */
  long badBytes;

  /** Over a whole job, this comes to 0 unless only some chunks of a file were skipped. */
  long partialFiles;

  /** Adds the counts that {@link #toString} has written. */
  void add(String text) {
    long[] numbers = Arrays.stream(text.split("_", -1)).mapToLong(Long::parseLong).toArray();
    files += numbers[0];
    badFiles += numbers[1];
    records += numbers[2];
    badRecords += numbers[3];
    badBytes += numbers[4];
    partialFiles += numbers[5];
  }

  /** The text is safe to use in a file's name. */
  @Override
  public String toString() {
    return LongStream.of(files, badFiles, records, badRecords, badBytes, partialFiles)
        .mapToObj(Long::toString)
        .collect(joining("_"));
  }
}
