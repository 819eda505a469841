package dev.annoop.runtime.internal.iceberg;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.iceberg.catalog.Commit;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.merge.Merge;
import dev.annoop.runtime.internal.iceberg.merge.StoredRule;
import dev.annoop.runtime.internal.iceberg.write.Fragments;
import dev.annoop.runtime.internal.iceberg.write.Kept;
import dev.annoop.runtime.internal.iceberg.write.Layout;
import dev.annoop.runtime.internal.iceberg.write.Outcome;
import dev.annoop.runtime.internal.iceberg.write.RunFolder;
import dev.annoop.runtime.internal.iceberg.write.SideFolders;
import dev.annoop.runtime.internal.iceberg.write.TableWriter;
import dev.annoop.runtime.internal.iceberg.write.Updates;
import dev.annoop.runtime.internal.iceberg.write.WrittenFile;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.SinkRows;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

/** One run's writing to a table, from its first file to its commit. */
final class TableRun {
  final RunFolder folder;

  private final NamedTable table;
  private final SinkRows rows;
  private final OutputMode mode;
  private final TablePlan plan;
  private final Commit commit;
  private final SideFolders sides;

  /** Null if the table was there. */
  private final @Nullable Transaction creation;

  /** The table's. */
  private final String location;

  private final Layout layout;
  private final @Nullable Merge merge;

  /** The files in {@code _annoop} that the last try of the commit has written. */
  private final List<Path> newParts = new ArrayList<>();

  private Changes changes = Changes.UNKNOWN;

  TableRun(NamedTable table, SinkRows rows, OutputMode mode) throws IOException {
    this.table = table;
    this.rows = rows;
    this.mode = mode;
    plan = new TablePlan(table, rows, mode);
    plan.widenPartitions();
    commit = new Commit(table);
    sides = new SideFolders(table);
    BaseTable seen = table.seen();
    creation = seen == null ? plan.creation() : null;
    Table planned = creation != null ? creation.table() : plan.evolved(requireNonNull(seen));
    Map<String, String> properties = plan.withCodec(planned.properties());
    location = planned.location();
    folder = new RunFolder(table, location, properties);
    layout =
        new Layout(
            plan.row,
            planned.schema(),
            planned.spec(),
            properties,
            MetricsConfig.forTable(planned),
            folder);
    merge = rows.merge == null ? null : new Merge(table, rows, layout, properties, folder);
  }

  TaskWriter.Factory begin() throws IOException {
    folder.begin();
    Layout own = layout;
    return merge != null
        ? merge.writers()
        : (row, heap, task) -> new TableWriter(own, row, heap, task);
  }

  Changes commit(List<byte[]> fragments, Checkpoint.Change change, List<Path> sideOutputs)
      throws IOException {
    sides.bring(sideOutputs, location, folder.id);
    boolean movesSides =
        !sideOutputs.isEmpty() || (mode == OutputMode.ALL && !sides.in(location).isEmpty());
    NamedTable.Work work = () -> commit(outcomeOf(fragments), change, movesSides);
    if (merge != null && mode != OutputMode.ALL && !table.isInput) {
      Commit.untilSettled(table, work);
    } else {
      work.run();
    }
    try {
      if (movesSides) {
        sides.publish(location, folder.id, mode == OutputMode.ALL);
      }
    } catch (IOException e) {
      throw new FatalException(
          "all of the run's rows are in it, but its side outputs wait in _annoop until the next run"
              + " moves them. "
              + e.getMessage(),
          e);
    }
    folder.end();
    return changes;
  }

  private void commit(Outcome outcome, Checkpoint.Change change, boolean movesSides)
      throws IOException {
    BaseTable seen = table.seen();
    Snapshot start = seen == null ? null : seen.currentSnapshot();
    dropNewParts(0);
    Map<String, Long> keptFiles = new HashMap<>();
    for (Map.Entry<String, String> file : outcome.keptFiles().entrySet()) {
      keptFiles.put(
          file.getKey(),
          copy(
              table.path(file.getValue()),
              new Path(Kept.folderOf(table, location), file.getKey())));
    }
    folder.keepOnly(outcome.dataFiles(), outcome.otherFiles());
    commit.make(
        creation,
        (transaction, latest) -> {
          if (!latest.location().equals(location)) {
            throw new FatalException(
                "another writer has created or moved it while this run wrote its rows. Run it"
                    + " again.");
          }
          if (mode == OutputMode.CREATE && Updates.hasRows(transaction.table())) {
            throw new FatalException("another run has published to it while this one ran.");
          }
          plan.evolve(transaction, latest);
          if (rows.importedFrom != null) {
            transaction
                .updateProperties()
                .set(NamedTable.IMPORTED_FROM, rows.importedFrom)
                .commit();
          }
          layout.checkStillFits(plan.row, transaction.table());
          if (rows.merge != null) {
            new StoredRule(rows.merge, plan.row, transaction.table().schema()).save(transaction);
          } else if (mode == OutputMode.ALL) {
            StoredRule.forget(transaction);
          }
          dropNewParts(keptFiles.size());
          Kept kept = new Kept(table, latest);
          if (mode == OutputMode.ALL && !change.equals(Checkpoint.Change.NONE)) {
            kept.clear("");
          } else if (mode == OutputMode.ALL && (merge != null || !table.isInput)) {
            kept.clear(Kept.DELETED);
          }
          kept.apply(change, newParts);
          SnapshotUpdate<?> update =
              switch (mode) {
                case ALL ->
                    Updates.overwriting(outcome.dataFiles(), mode, start, transaction, latest);
                case PARTITIONS ->
                    rows.replaced == null
                        ? Updates.overwriting(outcome.dataFiles(), mode, start, transaction, latest)
                        : Updates.replacing(
                            rows.replaced, outcome.dataFiles(), start, transaction, latest);
                default -> outcome.update(transaction, latest, kept);
              };
          kept.replace(List.of(), keptFiles);
          kept.commit(update, transaction);
          sides.note(transaction, movesSides ? folder.id : null, mode == OutputMode.ALL);
          LongSummaryStatistics sizes =
              outcome.dataFiles().stream().mapToLong(DataFile::fileSizeInBytes).summaryStatistics();
          changes =
              new Changes(
                  outcome.dataFiles().size(),
                  sizes.getSum(),
                  Math.max(0, sizes.getMax()),
                  mode.keepsRows() ? List.of() : Updates.replacedBy(transaction));
          changes.merged.putAll(outcome.merged());
        });
  }

  private Outcome outcomeOf(List<byte[]> fragments) throws IOException {
    if (merge != null) {
      return merge.run(fragments, mode == OutputMode.ALL ? null : table.seen());
    }
    List<DataFile> files = new ArrayList<>();
    for (byte[] fragment : fragments) {
      Stream.of(Fragments.read(fragment, WrittenFile[].class))
          .forEach(file -> files.add(file.asData(layout.spec)));
      WrittenFile.checkCount(files.size(), Heap.ofThisProcess());
    }
    return () -> files;
  }

  /** Returns its length. */
  private long copy(Path from, Path to) throws IOException {
    newParts.add(to);
    FileUtil.copy(table.store(from), from, table.store(to), to, false, table.conf);
    return table.store(to).getFileStatus(to).getLen();
  }

  /** Deletes all but the first so many. */
  private void dropNewParts(int staying) throws IOException {
    while (newParts.size() > staying) {
      table.delete(newParts.remove(newParts.size() - 1));
    }
  }

  void abort() throws IOException {
    if (!commit.mayHaveHappened()) {
      dropNewParts(0);
      sides.abort(location, folder.id);
      folder.abort(commit);
    }
  }
}
