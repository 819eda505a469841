package dev.annoop.runtime.internal.spec;

import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** Where a run keeps its work, and what it may do to the output folder around that. */
public final class Destination implements Serializable {
  /** What the name of every run's work folder starts with. */
  public static final String WORK_PREFIX = "_annoop-";

  private static final long serialVersionUID = 1L;

  public final String workFolder;
  public final Overwrite overwrite;

  /** How many folders, from the output upwards, did not exist before the run. */
  public final int createdFolders;

  /** Those of the side outputs that the run could write. */
  public final Set<String> sideFolders;

  public Destination(
      String workFolder, Overwrite overwrite, int createdFolders, Collection<String> sideFolders) {
    this.sideFolders = Collections.unmodifiableSet(new HashSet<>(sideFolders));
    this.workFolder = workFolder;
    this.overwrite = overwrite;
    this.createdFolders = createdFolders;
  }
}
