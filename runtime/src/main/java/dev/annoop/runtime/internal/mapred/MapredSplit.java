package dev.annoop.runtime.internal.mapred;

import java.io.IOException;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** A {@code mapred} split in the guise of a {@code mapreduce} one. */
public final class MapredSplit extends InputSplit {
  private final org.apache.hadoop.mapred.InputSplit split;

  private MapredSplit(org.apache.hadoop.mapred.InputSplit split) {
    this.split = split;
  }

  /** Takes a split of either API. File splits stay file splits. */
  public static InputSplit toMapreduce(Object split) throws IOException {
    if (split.getClass() == org.apache.hadoop.mapred.FileSplit.class) {
      org.apache.hadoop.mapred.FileSplit file = (org.apache.hadoop.mapred.FileSplit) split;
      return new FileSplit(file.getPath(), file.getStart(), file.getLength(), file.getLocations());
    }
    return split instanceof InputSplit
        ? (InputSplit) split
        : new MapredSplit((org.apache.hadoop.mapred.InputSplit) split);
  }

  static org.apache.hadoop.mapred.InputSplit toMapred(InputSplit split) {
    if (split instanceof org.apache.hadoop.mapred.InputSplit) {
      return (org.apache.hadoop.mapred.InputSplit) split;
    }
    if (split instanceof FileSplit) {
      return new org.apache.hadoop.mapred.FileSplit((FileSplit) split);
    }
    if (split instanceof MapredSplit) {
      return ((MapredSplit) split).split;
    }
    throw new UnsupportedOperationException(split.getClass().getName() + " has no mapred form");
  }

  /** The object to serialise for a split of either API. */
  public static Object unwrap(InputSplit split) {
    return split instanceof MapredSplit ? ((MapredSplit) split).split : split;
  }

  @Override
  public long getLength() throws IOException {
    return split.getLength();
  }

  @Override
  public String[] getLocations() throws IOException {
    return split.getLocations();
  }

  @Override
  public String toString() {
    return String.valueOf(split);
  }
}
