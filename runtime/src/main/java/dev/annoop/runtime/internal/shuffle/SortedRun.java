package dev.annoop.runtime.internal.shuffle;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.IndexRecord;

/** Where one partition's sorted records lie. */
final class SortedRun {
  final Path file;
  final IndexRecord place;

  SortedRun(Path file, IndexRecord place) {
    this.file = file;
    this.place = place;
  }
}
