package dev.annoop.runtime.internal.settings;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Where a run keeps its work, and what it may do to the output folder around that. */
public final class Destination implements Serializable {
  /** What a run does with the files that its output folder has already. */
  public enum OutputMode {
    /** The folder must be new. */
    CREATE,
    /** Replaces them all. */
    ALL,
    /** Replaces the partitions that it writes. */
    PARTITIONS,
    /** Keeps them, and adds its own. */
    APPEND,
    /** Replaces the small files that it has merged. */
    MERGED;

    /** Whether such runs may overlap. */
    public boolean sharesFolder() {
      return this == PARTITIONS || keepsRows();
    }

    /** Whether all the rows that were there stay, so that a commit can always be finished. */
    public boolean keepsRows() {
      return this == APPEND || this == MERGED;
    }
  }

  /** What the name of every run's work folder starts with. */
  public static final String WORK_PREFIX = "_annoop-";

  /** What it ends with if readers of the output need not wait for the run. */
  public static final String SHARED_SUFFIX = "-shared";

  /** The prefix of a private folder that a run keeps in its output's encryption zone. */
  public static final String SCRATCH_PREFIX = ".annoop-";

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

  public Destination(
      String workFolder, OutputMode mode, int createdFolders, @Nullable String scratchFolder) {
    this.scratchFolder = scratchFolder;
    this.workFolder = workFolder;
    this.mode = mode;
    this.createdFolders = createdFolders;
  }
}
