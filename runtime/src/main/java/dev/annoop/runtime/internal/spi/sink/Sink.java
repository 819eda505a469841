package dev.annoop.runtime.internal.spi.sink;

import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * An output that is no folder of part files. Tasks write rows that no reader sees yet, and each
 * leaves a fragment that says what it wrote. The client then commits those of the tasks that
 * counted.
 */
public interface Sink extends Closeable {
  /** For messages and the run's result. */
  Path location();

  /** Whether readers would find any. */
  boolean hasRows() throws IOException;

  default boolean hasPartitions() throws IOException {
    return false;
  }

  /** What the commits so far have stored. */
  Checkpoint checkpoint() throws IOException;

  /** Refuses rows that it cannot take. It writes nothing. */
  default void check(RowSpec rows, List<String> partitionBy) throws IOException {}

  /** Whether {@link #commit} keeps side outputs. If not, a job that may have any is refused. */
  default boolean keepsSideOutputs() {
    return false;
  }

  /** Starts a run, which {@link #commit} or {@link #abort} ends. */
  TaskWriter.Factory begin(RowSpec rows, List<String> partitionBy) throws IOException;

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
