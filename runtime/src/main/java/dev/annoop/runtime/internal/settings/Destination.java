package dev.annoop.runtime.internal.settings;

import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Where a run keeps its work, and what it may do to the output folder around that. */
public final class Destination implements Serializable {

  /** The note that has a line for each partition that was published. */
  public static final String PARTITIONS_NOTE = "partitions";

  /** What the name of a map task's note starts with, which has a sample of its keys. */
  public static final String KEYS_NOTE = "keys-";

  /** The folder in the work folder where map tasks note the size of their largest records. */
  public static final String LARGE_RECORDS = "large-records";

  private static final long serialVersionUID = 1L;

  public final String workFolder;
  public final OutputMode mode;

  /** How many folders, from the output upwards, did not exist before the run. */
  public final int createdFolders;

  /** A folder for the job to remove at its end, since its client will be gone. */
  public final @Nullable String scratchFolder;

  /** Set if the rows go to a sink, so that the folder only gathers the tasks' fragments. */
  public final TaskWriter.@Nullable Factory sink;

  /** Set under {@code --only-changed}. */
  public final @Nullable ChosenPartitions replaced;

  public Destination(
      String workFolder,
      OutputMode mode,
      int createdFolders,
      @Nullable String scratchFolder,
      TaskWriter.@Nullable Factory sink,
      @Nullable ChosenPartitions replaced) {
    this.replaced = replaced;
    this.sink = sink;
    this.scratchFolder = scratchFolder;
    this.workFolder = workFolder;
    this.mode = mode;
    this.createdFolders = createdFolders;
  }
}
