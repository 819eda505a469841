package dev.annoop.runtime.internal.shuffle.sort;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** One partition's sorted records. */
public interface SortedRun {
  /** About how many bytes it takes where it lies. */
  long size();

  RunReader open(JobConf job, FileSystem disk, @Nullable CompressionCodec codec) throws IOException;
}
