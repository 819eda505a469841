package dev.annoop.runtime.internal.shuffle.collect;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Tells reducers how large the job's largest record is, which Hadoop's map output has no place for.
 * A map task with large records makes a folder that is named for their size; others do nothing.
 */
public final class LargeRecords {
  /** The number of runs in a merge allows for records of this size. */
  private static final long USUAL = 128 * Sizes.KB;

  private LargeRecords() {}

  private static Path folder(JobConf job) {
    return new Path(
        requireNonNull(JobRuntime.of(job).plan.destination).workFolder, Destination.LARGE_RECORDS);
  }

  static void note(JobConf job, int size) throws IOException {
    if (size > USUAL) {
      // Rounded up, so that all tasks together make few folders.
      Path mark = new Path(folder(job), Long.toString(2 * Long.highestOneBit(size - 1L)));
      if (!mark.getFileSystem(job).mkdirs(mark)) {
        throw new IOException("Cannot create " + mark);
      }
    }
  }

  public static long largest(JobConf job) throws IOException {
    if (!Collector.class.getName().equals(job.get(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR))) {
      // Another collector leaves no marks, so the merge is about as narrow as Hadoop's own.
      return TaskRuntime.of(job).heap().bytes / 40;
    }
    try {
      return Arrays.stream(folder(job).getFileSystem(job).listStatus(folder(job)))
          .mapToLong(mark -> Long.parseLong(mark.getPath().getName()))
          .reduce(USUAL, Math::max);
    } catch (FileNotFoundException e) {
      return USUAL;
    }
  }
}
