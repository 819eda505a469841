package dev.annoop.runtime.internal.spi.source;

import java.io.IOException;
import java.util.Optional;

/** How far the earlier runs with {@code --only-new} onto an output have read their sources. */
public interface Progress {
  /** The position that the last such run has stored under this name of a source. */
  Optional<String> positionOf(String source) throws IOException;

  /**
   * Has the output store a new position, in the same commit as this run's rows. Returns the
   * position up to which the source must read: an earlier step of the run may have set it already.
   */
  String advance(String source, String position) throws IOException;

  /**
   * The same for a source that has no new rows up to there, so that the run need not have a job.
   */
  void pass(String source, String position) throws IOException;

  /** Whether those runs have read a file below the folder that has this identity. */
  boolean hasReadBelow(String folder) throws IOException;

  /**
   * Whether a table that those runs have not read may stand in for one that they have. It does not
   * once the user has said that its rows are new.
   */
  boolean mayReplaceATable() throws IOException;
}
