package dev.annoop.runtime.internal.output;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.Connector;
import dev.annoop.runtime.internal.spi.table.Connectors;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobContext;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's records go, as the client sees it. A folder is committed by the job itself, so that
 * a detached job needs no client. Any other output is a {@link Sink}, which the client commits.
 */
public interface JobOutput extends Closeable {
  /** Where a run may keep things for as long as it lasts. */
  interface Scratch {
    /** A private folder that tasks can write. It does not exist yet. */
    Path privateFolder(String name) throws IOException;

    /** A folder that the job must remove at its end, since its client will be gone. */
    @Nullable Path leftToJob() throws IOException;

    /** Whether the job ends with its client. */
    boolean isLocal();
  }

  /** Refuses a location that this run may not write to. */
  static JobOutput open(
      String typed,
      OutputMode mode,
      @Nullable PartitionFolders partitions,
      Connectors connectors,
      Configuration conf)
      throws IOException {
    Optional<Connector> connector = connectors.of(typed, conf);
    return connector.isPresent()
        ? new SinkOutput(connector.get().sink(typed, mode, conf), mode, conf)
        : new FolderOutput(typed, mode, partitions, conf);
  }

  /** The {@link #version} of an output, unless it is a folder. */
  static Optional<String> versionOfSink(String typed, Configuration conf) throws IOException {
    try (Connectors connectors = new Connectors()) {
      Optional<Connector> connector = connectors.of(typed, conf);
      if (!connector.isPresent()) {
        return Optional.empty();
      }
      try (Sink sink = connector.get().sink(typed, OutputMode.CREATE, conf)) {
        return Optional.of(sink.version());
      }
    }
  }

  /** The output at this location, if a run has written all of it. */
  static Optional<Path> ifComplete(String typed, Configuration conf) throws IOException {
    Optional<String> version = versionOfSink(typed, conf);
    if (version.isPresent()) {
      return version.get().isEmpty() ? Optional.empty() : Optional.of(Piece.asPath(typed));
    }
    // A run that replaces files takes _SUCCESS away first, and puts it back last.
    Path folder = UserPaths.qualify(typed, conf);
    return folder.getFileSystem(conf).exists(new Path(folder, WorkFolder.SUCCESS))
        ? Optional.of(folder)
        : Optional.empty();
  }

  Path path();

  /** The same, or null if it is no folder. */
  @Nullable Path folder();

  /** Where its files lie, if that is known. What a run keeps is stored as safely as they are. */
  default @Nullable Path storage() throws IOException {
    return folder();
  }

  /**
   * A text that changes whenever the rows do, once what a crash has left is mended. It is empty if
   * there are none.
   */
  String version() throws IOException;

  /** Whether a run that has failed may have added rows all the same. */
  boolean mayHaveAdded() throws IOException;

  /** Whether an earlier output has partitions. */
  boolean holdsPartitions() throws IOException;

  /** Whether the run is to replace all of an output that has rows. */
  boolean wouldReplaceRows() throws IOException;

  /** If the run may change the output, one that a crash has left is mended first. */
  Checkpoint checkpoint(boolean mayMend) throws IOException;

  /**
   * Refuses a job whose records the output cannot take.
   *
   * @param replaced null unless the partitions that the run replaces are known before it starts
   */
  void check(ResolvedJob job, @Nullable ChosenPartitions replaced) throws IOException;

  /** Refuses a file that the job needs and that replacing the output would destroy. */
  default void checkApart(Path needed) throws IOException {}

  /**
   * Prepares for the job. From here on, a run that does not succeed must call {@link #abort}.
   *
   * @param needed the full paths of all that the run reads
   * @param carried folders whose content is published with the job's own result
   * @param progress what the commit adds to the checkpoint
   */
  Destination begin(
      Iterator<String> needed,
      List<Path> carried,
      ReadLog.@Nullable Addition progress,
      Scratch scratch)
      throws IOException;

  /** Called when the job has succeeded. The counters are null if the cluster has lost them. */
  Changes commit(@Nullable Counters counters) throws IOException;

  /** Changes the checkpoint for a run that has no job. */
  void commitAlone(ReadLog.Addition progress) throws IOException;

  /** Cleans up after a failed run. Returns what the user must know, or "". */
  String abort(JobContext job, boolean mayBeCommitting);

  /** The hidden folders that are still there, of this run and of others. */
  default List<String> leftovers() throws IOException {
    return Collections.emptyList();
  }
}
