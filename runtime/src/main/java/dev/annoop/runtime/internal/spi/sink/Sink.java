package dev.annoop.runtime.internal.spi.sink;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * An output that is no folder of part files. Tasks write rows that no reader sees yet, and each
 * leaves a fragment that says what it wrote. The client then commits those of the tasks that
 * counted.
 */
public interface Sink extends Closeable {
  /** For messages and the run's result. */
  Path location();

  /**
   * Where its files lie or will lie, if it has any and that is known. Once a run has begun, its
   * tasks get tokens for this.
   */
  default @Nullable Path storage() throws IOException {
    return null;
  }

  /** Finishes what a run that died after its commit has left undone. */
  default void recover() throws IOException {}

  /** Whether readers would find any. */
  boolean hasRows() throws IOException;

  default boolean hasPartitions() throws IOException {
    return false;
  }

  /** What the commits so far have stored. */
  Checkpoint checkpoint() throws IOException;

  /** Refuses rows that it cannot take. It writes nothing. */
  default void check(SinkRows rows) throws IOException {}

  /**
   * Whether it heeds {@link SinkRows#merge} and {@link SinkRows#replaced}. If not, a run that has
   * either is refused.
   */
  default boolean changesRows() {
    return false;
  }

  /** Whether {@link #commit} keeps side outputs. If not, a job that may have any is refused. */
  default boolean keepsSideOutputs() {
    return false;
  }

  /** Starts a run, which {@link #commit} or {@link #abort} ends. */
  TaskWriter.Factory begin(SinkRows rows) throws IOException;

  /** A text that changes whenever the rows do. It is empty if there are none. */
  default String version() throws IOException {
    return hasRows() ? UUID.randomUUID().toString() : "";
  }

  /**
   * Shows readers the run's rows and stores its change of the checkpoint, both or neither. It drops
   * what no fragment names, such as the rows of an attempt that lost a race. If runs may overlap,
   * it must also make sure that the output is still as the run's {@link OutputMode} needs it. A run
   * that only changes the checkpoint has not called {@link #begin}.
   *
   * @param fragments at most one from each task, by the attempt that Hadoop has let commit
   * @param sideOutputs folders such as {@code _skipped}, which are gone when the run ends
   */
  Changes commit(List<byte[]> fragments, Checkpoint.Change change, List<Path> sideOutputs)
      throws IOException;

  /** Drops what the run's tasks have written. It also follows a commit that has failed. */
  void abort() throws IOException;

  @Override
  default void close() throws IOException {}
}
