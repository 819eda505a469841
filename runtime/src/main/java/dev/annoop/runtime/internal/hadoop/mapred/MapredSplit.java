package dev.annoop.runtime.internal.hadoop.mapred;

import java.io.IOException;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** A {@code mapred} split in the guise of a {@code mapreduce} one. */
final class MapredSplit extends InputSplit {
  final org.apache.hadoop.mapred.InputSplit split;

  MapredSplit(org.apache.hadoop.mapred.InputSplit split) {
    this.split = split;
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
