package dev.annoop.processor.library;

import dev.annoop.CacheFile;
import dev.annoop.CombineSmallFiles;
import dev.annoop.Configure;
import dev.annoop.Param;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;

/** A compiled base class with annotations, and members that other packages cannot name. */
@CombineSmallFiles(maxSplitSize = "8m")
public abstract class AnnotatedBase<K> extends Lines<K, Text> {
  @Param protected int limit;
  @CacheFile List<String> names;

  @Configure
  static void tune(Job job) {
    job.setSpeculativeExecution(false);
  }
}
