package dev.annoop.runtime.internal.iceberg.write;

import static java.util.Objects.requireNonNull;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.iceberg.catalog.Commit;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.schema.Evolution;
import dev.annoop.runtime.internal.iceberg.schema.Specs;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.sink.SinkRows;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

/** A table as the output of a run. */
public final class TableSink implements Sink {
  private static final int NEW_VERSION = 2;

  private final NamedTable table;
  private final OutputMode mode;
  private final Commit commit;
  private final SideFolders sides;

  /** The checkpoint's files that the last try of the commit has written. */
  private final List<Path> newParts = new ArrayList<>();

  /** Null until {@link #begin}. */
  private @Nullable Run run;

  private List<String> replaced = List.of();

  /**
   * @param creation null if the table was there
   * @param location the table's
   */
  private record Run(
      DataType row,
      @Nullable Transaction creation,
      String location,
      RunFolder folder,
      Layout layout) {}

  public TableSink(NamedTable table, OutputMode mode) throws IOException {
    this.table = table;
    this.mode = mode;
    commit = new Commit(table);
    sides = new SideFolders(table);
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
      table.change(() -> sides.publish(seen));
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
  public void check(SinkRows rows) throws IOException {
    table.change(
        () -> {
          if (rows.format != RowFormat.PARQUET) {
            throw new Refusal(
                "a table's files are written in Parquet, so the job needs"
                    + " @OutputRows(RowFormat.PARQUET).");
          }
          BaseTable seen = table.seen();
          if (seen == null) {
            Specs.of(rows.partitionBy, rows.row, Evolution.schemaFor(rows.row, NEW_VERSION));
            return;
          }
          Specs.checkStated(rows.partitionBy, rows.row, evolved(seen, rows.row).spec());
          if (mode == OutputMode.PARTITIONS) {
            Updates.checkOnePartitioning(seen, seen.spec());
          }
          Services.get()
              .format(RowFormat.PARQUET, table.conf)
              .writing(table.conf)
              .checkCodec(Layout.codecOf(withCodec(seen.properties(), rows)));
        });
  }

  /** The table as it will be once it takes the row. Nothing is committed. */
  private Table evolved(BaseTable seen, DataType row) throws IOException {
    Transaction trial = seen.newTransaction();
    Evolution.stage(row, trial, seen.operations().current().formatVersion());
    return trial.table();
  }

  /** A codec that the job asks for wins over the table's. */
  private static Map<String, String> withCodec(Map<String, String> properties, SinkRows rows) {
    Map<String, String> own = new HashMap<>(properties);
    if (rows.codec != null) {
      String name = rows.codec.replaceAll(".*\\.|Codec$", "").toLowerCase(Locale.ROOT);
      own.put(
          TableProperties.PARQUET_COMPRESSION,
          switch (name) {
            case "", "none" -> "uncompressed";
            case "default", "deflate" -> "gzip";
            case "zstandard" -> "zstd";
            default -> name;
          });
    }
    return own;
  }

  @Override
  public TaskWriter.Factory begin(SinkRows rows) throws IOException {
    Layout layout =
        table.doing(
            "write to",
            () -> {
              BaseTable seen = table.seen();
              Transaction creation = seen == null ? creation(rows) : null;
              Table planned =
                  creation != null ? creation.table() : evolved(requireNonNull(seen), rows.row);
              RunFolder folder = new RunFolder(table, planned.location(), planned.properties());
              run =
                  new Run(
                      rows.row,
                      creation,
                      planned.location(),
                      folder,
                      new Layout(
                          rows.row,
                          planned.schema(),
                          planned.spec(),
                          withCodec(planned.properties(), rows),
                          MetricsConfig.forTable(planned),
                          folder));
              folder.begin();
              return run.layout;
            });
    return (row, heap, task) -> new TableWriter(layout, row, heap, task);
  }

  private Transaction creation(SinkRows rows) throws IOException {
    Schema schema = Evolution.schemaFor(rows.row, NEW_VERSION);
    return table.create(
        schema,
        Specs.of(rows.partitionBy, rows.row, schema),
        withCodec(
            Map.of(
                TableProperties.FORMAT_VERSION,
                Integer.toString(NEW_VERSION),
                // Otherwise each commit would leave a metadata file for good.
                TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
                "true"),
            rows));
  }

  @Override
  public Changes commit(List<byte[]> fragments, Checkpoint.Change change, List<Path> sideOutputs)
      throws IOException {
    return table.doing(
        "commit to",
        () -> {
          if (run != null) {
            return commitRows(
                run, Fragments.filesIn(fragments, run.layout.spec), change, sideOutputs);
          }
          if (table.seen() != null) {
            commit.make(
                null,
                (transaction, latest) ->
                    keptAfter(change, latest).commit(transaction.newAppend(), transaction));
          }
          return Changes.UNKNOWN;
        });
  }

  private Changes commitRows(
      Run own, List<DataFile> files, Checkpoint.Change change, List<Path> sideOutputs)
      throws IOException {
    BaseTable seen = table.seen();
    Snapshot start = seen == null ? null : seen.currentSnapshot();
    own.folder.keepOnly(files);
    sides.bring(sideOutputs, own.location, own.folder.id);
    boolean movesSides =
        !sideOutputs.isEmpty() || (mode == OutputMode.ALL && !sides.in(own.location).isEmpty());
    commit.make(
        own.creation,
        (transaction, latest) -> {
          if (!latest.location().equals(own.location)) {
            throw new FatalException(
                "another writer has created or moved it while this run wrote its rows. Run it"
                    + " again.");
          }
          Evolution.stage(own.row, transaction, latest.formatVersion());
          own.layout.checkStillFits(own.row, transaction.table());
          keptAfter(change, latest)
              .commit(Updates.adding(files, mode, start, transaction, latest), transaction);
          replaced = mode.keepsRows() ? List.of() : Updates.replacedBy(transaction);
          sides.note(transaction, movesSides ? own.folder.id : null, mode == OutputMode.ALL);
        });
    own.folder.end();
    try {
      if (movesSides) {
        sides.publish(own.location, own.folder.id, mode == OutputMode.ALL);
      }
    } catch (IOException e) {
      throw new FatalException(
          "all of the run's rows are in it, but its side outputs wait in _annoop until the next run"
              + " moves them. "
              + e.getMessage(),
          e);
    }
    LongSummaryStatistics sizes =
        files.stream().mapToLong(DataFile::fileSizeInBytes).summaryStatistics();
    return new Changes(files.size(), sizes.getSum(), Math.max(0, sizes.getMax()), replaced);
  }

  private Kept keptAfter(Checkpoint.Change change, TableMetadata latest) throws IOException {
    dropNewParts();
    Kept kept =
        mode == OutputMode.ALL ? new Kept(table, latest).cleared() : new Kept(table, latest);
    kept.apply(change, newParts);
    return kept;
  }

  private void dropNewParts() throws IOException {
    for (Path part : newParts) {
      table.delete(part);
    }
    newParts.clear();
  }

  @Override
  public void abort() throws IOException {
    if (run != null && !commit.mayHaveHappened()) {
      dropNewParts();
      sides.abort(run.location, run.folder.id);
      run.folder.abort(commit);
    }
  }
}
