package dev.annoop.runtime.internal.collect;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.IndexRecord;

/** Where one partition's sorted records lie. */
final class RunPlace {
  final Path file;
  final IndexRecord place;

  RunPlace(Path file, IndexRecord place) {
    this.file = file;
    this.place = place;
  }
}
