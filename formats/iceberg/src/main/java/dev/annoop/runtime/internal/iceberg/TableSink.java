package dev.annoop.runtime.internal.iceberg;

import dev.annoop.runtime.internal.iceberg.catalog.Commit;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.write.Kept;
import dev.annoop.runtime.internal.iceberg.write.SideFolders;
import dev.annoop.runtime.internal.iceberg.write.Updates;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.sink.SinkRows;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.jspecify.annotations.Nullable;

/** A table as the output of a run. */
final class TableSink implements Sink {
  private final NamedTable table;
  private final OutputMode mode;

  /** Null until {@link #begin}. */
  private @Nullable TableRun run;

  TableSink(NamedTable table, OutputMode mode) throws IOException {
    this.table = table;
    this.mode = mode;
    table.checkWritable();
  }

  @Override
  public Path location() {
    return Piece.asPath(table.name);
  }

  @Override
  public @Nullable Path storage() throws IOException {
    return run == null ? table.place() : run.folder.path();
  }

  @Override
  public void recover() throws IOException {
    BaseTable seen = table.seen();
    if (seen != null) {
      table.change(() -> new SideFolders(table).publish(seen));
    }
  }

  @Override
  public boolean hasRows() throws IOException {
    return table.doing("open", () -> Updates.hasRows(table.seen()));
  }

  @Override
  public String version() throws IOException {
    return hasRows() ? Long.toString(table.existing().currentSnapshot().snapshotId()) : "";
  }

  @Override
  public boolean hasPartitions() throws IOException {
    BaseTable seen = table.seen();
    return seen != null && seen.spec().isPartitioned();
  }

  @Override
  public Checkpoint checkpoint() throws IOException {
    BaseTable seen = table.seen();
    return seen == null || mode == OutputMode.ALL
        ? Checkpoint.EMPTY
        : table.doing("open", () -> new Kept(table, seen.operations().current()));
  }

  @Override
  public boolean keepsSideOutputs() {
    return true;
  }

  @Override
  public boolean changesRows() {
    return true;
  }

  @Override
  public void check(SinkRows rows) throws IOException {
    table.change(() -> new TablePlan(table, rows, mode).check());
  }

  @Override
  public TaskWriter.Factory begin(SinkRows rows) throws IOException {
    return table.doing(
        "write to",
        () -> {
          run = new TableRun(table, rows, mode);
          return run.begin();
        });
  }

  @Override
  public Changes commit(List<byte[]> fragments, Checkpoint.Change change, List<Path> sideOutputs)
      throws IOException {
    return table.doing(
        "commit to",
        () -> {
          if (run != null) {
            return run.commit(fragments, change, sideOutputs);
          }
          if (table.seen() != null) {
            new Commit(table)
                .make(
                    null,
                    (transaction, latest) -> {
                      Kept kept = new Kept(table, latest);
                      kept.apply(change, new ArrayList<>());
                      kept.commit(transaction.newAppend(), transaction);
                    });
          }
          return Changes.UNKNOWN;
        });
  }

  @Override
  public void abort() throws IOException {
    if (run != null) {
      run.abort();
    }
  }
}
