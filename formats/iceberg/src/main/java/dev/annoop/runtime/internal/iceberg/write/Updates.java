package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.runtime.internal.iceberg.catalog.Lineage;
import dev.annoop.runtime.internal.iceberg.schema.FileKeys;
import dev.annoop.runtime.internal.iceberg.schema.Specs;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** The library's update for each {@link OutputMode}, with the checks that let runs overlap. */
public final class Updates {
  private Updates() {}

  public static boolean hasRows(@Nullable Table table) {
    return table != null && Specs.liveManifests(table).findAny().isPresent();
  }

  /**
   * The library would replace only the files of the current partitioning, and leave the same
   * partition's older rows.
   */
  public static void checkOnePartitioning(Table table, PartitionSpec spec) throws Refusal {
    if (Specs.liveManifests(table)
        .anyMatch(manifest -> manifest.partitionSpecId() != spec.specId())) {
      throw new Refusal(
          "it has files of an earlier partitioning, so its partitions cannot be replaced one by"
              + " one. Run the tool compact on it first.");
    }
  }

  static AppendFiles appending(List<DataFile> files, Transaction transaction) {
    AppendFiles append = transaction.newAppend();
    files.forEach(append::appendFile);
    return append;
  }

  /** Replaces all that the mode names, unless it has changed since the snapshot {@code seen}. */
  public static SnapshotUpdate<?> overwriting(
      List<DataFile> files,
      OutputMode mode,
      @Nullable Snapshot seen,
      Transaction transaction,
      TableMetadata latest)
      throws IOException {
    if (latest.currentSnapshot() == null || (mode == OutputMode.PARTITIONS && files.isEmpty())) {
      return appending(files, transaction);
    }
    Long from = lastWithSameRows(seen, latest, transaction.table().io());
    if (mode == OutputMode.ALL) {
      OverwriteFiles all =
          transaction
              .newOverwrite()
              .overwriteByRowFilter(Expressions.alwaysTrue())
              .validateNoConflictingData()
              .validateNoConflictingDeletes();
      files.forEach(all::addFile);
      return from == null ? all : all.validateFromSnapshot(from);
    }
    checkOnePartitioning(transaction.table(), latest.spec(files.get(0).specId()));
    ReplacePartitions some =
        transaction
            .newReplacePartitions()
            .validateNoConflictingData()
            .validateNoConflictingDeletes();
    files.forEach(some::addFile);
    return from == null ? some : some.validateFromSnapshot(from);
  }

  /** Replaces whole partitions, of which some may get no files. */
  public static SnapshotUpdate<?> replacing(
      ChosenPartitions chosen,
      List<DataFile> files,
      @Nullable Snapshot seen,
      Transaction transaction,
      TableMetadata latest)
      throws IOException {
    Table table = transaction.table();
    FileKeys keys = new FileKeys(table, chosen.keys);
    OverwriteFiles update =
        transaction
            .newOverwrite()
            .conflictDetectionFilter(Expressions.alwaysTrue())
            .validateNoConflictingData()
            .validateNoConflictingDeletes();
    for (DataFile file : files) {
      chosen.checkWritten(keyOf(file, keys));
      update.addFile(file);
    }
    for (ManifestFile manifest : Specs.liveManifests(table).toList()) {
      try (ManifestReader<DataFile> live =
          ManifestFiles.read(manifest, table.io(), table.specs())) {
        for (DataFile file : live) {
          if (chosen.hasAnyIn(keyOf(file, keys))) {
            update.deleteFile(file.copyWithoutStats());
          }
        }
      }
    }
    Long from = lastWithSameRows(seen, latest, table.io());
    return from == null ? update : update.validateFromSnapshot(from);
  }

  private static String keyOf(DataFile file, FileKeys keys) throws IOException {
    String key = keys.of(file.specId(), file.partition());
    if (key == null) {
      throw new FatalException("its partitioning has changed while this run wrote its rows.");
    }
    return key;
  }

  /** A compaction changes no row, so it is no reason to fail. */
  private static @Nullable Long lastWithSameRows(
      @Nullable Snapshot seen, TableMetadata latest, FileIO io) {
    Long last = seen == null ? null : seen.snapshotId();
    List<Snapshot> since = new Lineage(latest, io).since(seen);
    for (int i = since.size() - 1; i >= 0 && Lineage.changesNoRow(since.get(i)); i--) {
      last = since.get(i).snapshotId();
    }
    return last;
  }

  /** What the transaction's snapshot has replaced, each as its partition and its name. */
  public static List<String> replacedBy(Transaction transaction) {
    Table table = transaction.table();
    List<String> files = new ArrayList<>();
    for (DataFile file :
        SnapshotChanges.builderFor(table)
            .snapshot(table.currentSnapshot())
            .build()
            .removedDataFiles()) {
      String partition = Specs.byId(table, file.specId()).partitionToPath(file.partition());
      files.add((partition.isEmpty() ? "" : partition + "/") + new Path(file.location()).getName());
    }
    return files;
  }
}
