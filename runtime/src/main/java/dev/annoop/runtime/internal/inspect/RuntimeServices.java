package dev.annoop.runtime.internal.inspect;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.compact.ChoreJob;
import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.output.write.PartitionedRows;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.sink.Partitions;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.table.Chore;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import dev.annoop.runtime.internal.spi.table.Services;
import dev.annoop.runtime.internal.spi.table.Table;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Gives the tools and the connectors what jobs have. */
public final class RuntimeServices implements Services {

  @Override
  public FileFormat format(RowFormat name, Configuration conf) throws Refusal {
    return Formats.of(name, conf);
  }

  @Override
  public Table folder(String location, ReadOptions options, Configuration conf) {
    return new FolderTable(location, options, conf);
  }

  @Override
  public PieceBytes bytes(List<Piece> pieces, Configuration conf) {
    return new FileBytes(conf, pieces, new byte[0], false);
  }

  @Override
  public Path qualify(String typed, Configuration conf) throws IOException {
    return UserPaths.qualify(typed, conf);
  }

  @Override
  public String identity(Path file, Configuration conf) throws IOException {
    return UserPaths.identity(file, conf);
  }

  @Override
  public Configuration withLocalDisk(Configuration conf) {
    Configuration copy = Classes.copy(conf);
    LocalDisk.useIn(copy);
    return copy;
  }

  @Override
  public RowWriter byPartition(
      Partitions partitions, DataType row, Heap heap, TaskAttemptContext task) throws IOException {
    return new PartitionedRows(partitions, PartitionedRows.MOST_OPEN_BINARY, row, heap, task);
  }

  @Override
  public List<byte[]> run(
      String name,
      List<? extends Chore> chores,
      Chore.@Nullable Reduction reduction,
      Class<?> jarClass,
      Path near,
      Configuration conf)
      throws IOException {
    return ChoreJob.resultsOf(name, chores, reduction, jarClass, near, conf);
  }
}
