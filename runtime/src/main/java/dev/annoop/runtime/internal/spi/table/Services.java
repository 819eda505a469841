package dev.annoop.runtime.internal.spi.table;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.sink.Partitions;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** What the runtime does for the tools and for connectors, which see nothing else of it. */
public interface Services {

  static Services get() {
    return Loaded.SERVICES;
  }

  /** Looks for them only once. */
  final class Loaded {
    private static final Services SERVICES =
        ServiceLoader.load(Services.class, Services.class.getClassLoader()).iterator().next();

    private Loaded() {}
  }

  /** Any format, even the text formats that are built into the runtime. */
  FileFormat format(RowFormat name, Configuration conf) throws Refusal;

  /** The files at a path or a glob. */
  Table folder(String location, ReadOptions options, Configuration conf);

  /** Opens the stored bytes of these pieces, and of any others. */
  PieceBytes bytes(List<Piece> pieces, Configuration conf);

  /** The full path of one that a user has typed. */
  Path qualify(String typed, Configuration conf) throws IOException;

  /** A text that is equal for all names of one file. */
  String identity(Path file, Configuration conf) throws IOException;

  /** A copy of the settings, with which the local disk starts no process for each new file. */
  Configuration withLocalDisk(Configuration conf);

  /** A writer that gives each partition its own, and keeps only a few of those open. */
  RowWriter byPartition(Partitions partitions, DataType row, Heap heap, TaskAttemptContext task)
      throws IOException;

  /**
   * Runs a job that has a task for each chore, and returns their results in any order.
   *
   * @param jarClass a class of the jar that a cluster's tasks need
   * @param near where the chores write, so that their results are in the same encryption zone
   */
  List<byte[]> run(
      String name,
      List<? extends Chore> chores,
      Chore.@Nullable Reduction reduction,
      Class<?> jarClass,
      Path near,
      Configuration conf)
      throws IOException;
}
