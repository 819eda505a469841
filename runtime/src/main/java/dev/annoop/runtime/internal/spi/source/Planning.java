package dev.annoop.runtime.internal.spi.source;

import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.jspecify.annotations.Nullable;

/** What a source is given to plan its pieces. */
public final class Planning {
  /** Its credentials take the tokens that tasks will need. */
  public final JobContext job;

  /** As the user has typed them. */
  public final List<String> locations;

  /** The user's limit on a split, or {@code Long.MAX_VALUE}. */
  public final long maxSplitBytes;

  public final Capacity capacity;

  /** Where the job writes, if that is a folder. */
  public final @Nullable Path output;

  /** Null unless the source is to read only what is new. */
  public final @Nullable Progress progress;

  public Planning(
      JobContext job,
      List<String> locations,
      long maxSplitBytes,
      Capacity capacity,
      @Nullable Path output,
      @Nullable Progress progress) {
    this.job = job;
    this.locations = locations;
    this.maxSplitBytes = maxSplitBytes;
    this.capacity = capacity;
    this.output = output;
    this.progress = progress;
  }
}
