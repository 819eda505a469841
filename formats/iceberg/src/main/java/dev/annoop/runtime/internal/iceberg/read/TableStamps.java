package dev.annoop.runtime.internal.iceberg.read;

import dev.annoop.runtime.internal.iceberg.catalog.Lineage;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.schema.FileKeys;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import dev.annoop.runtime.internal.spi.source.PartitionStamps;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.TableProperties;

/**
 * For {@code --only-changed}: what one table holds for each of an output's partitions, and which of
 * them its history has touched.
 */
final class TableStamps {
  private final BaseTable table;
  private final FilePlanner planner;
  private final List<Piece> files;

  TableStamps(NamedTable named, FilePlanner planner, List<Piece> files) throws IOException {
    this.table = named.existing();
    this.planner = planner;
    this.files = files;
  }

  /**
   * Returns false if the table is partitioned otherwise than the output.
   *
   * @param since the table's position at the last run
   */
  boolean addTo(PartitionStamps all, PartitionKeys output, DataType row, String since)
      throws IOException {
    FileKeys keys = new FileKeys(table, output);
    if (keys.mappingOf(table.spec()).isEmpty()) {
      return false;
    }
    for (Piece file : files) {
      FileTask task = FileTask.of(file);
      DataFile sibling = planner.firstOf(task.partition);
      String key = keys.of(sibling.specId(), sibling.partition());
      if (key == null) {
        return false;
      }
      Stream<DeleteRef> deletes =
          Stream.concat(
              Stream.of(task.own), IntStream.of(task.shared).mapToObj(planner.files.shared::get));
      all.add(
          file.path,
          key,
          Stream.concat(
              Stream.of(file.path),
              deletes.map(delete -> file.path + " " + delete.path() + " " + delete.offset())));
    }
    Snapshot current = table.currentSnapshot();
    // A column that is dropped and added again changes rows without a snapshot.
    all.basis +=
        planner.files.bind(row).columnIds()
            + " "
            + table.properties().get(TableProperties.DEFAULT_NAME_MAPPING)
            + ";";
    all.position += (current == null ? "" : current.snapshotId()) + ";";
    if (all.touched != null
        && !(since.matches("-?\\d+") && addTouched(Long.parseLong(since), keys, all.touched))) {
      all.touched = null;
    }
    return true;
  }

  /** Returns false if the history does not tell. */
  private boolean addTouched(long since, FileKeys keys, Set<String> touched) throws IOException {
    Optional<List<Snapshot>> history =
        new Lineage(table.operations().current(), table.io())
            .between(since, table.currentSnapshot());
    for (Snapshot snapshot : history.orElse(List.of())) {
      if (Lineage.changesNoRow(snapshot)) {
        continue;
      }
      if (table.snapshot(snapshot.snapshotId()) == null) {
        return false;
      }
      SnapshotChanges changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
      for (Iterable<? extends ContentFile<?>> kind :
          List.of(
              changes.addedDataFiles(),
              changes.removedDataFiles(),
              changes.addedDeleteFiles(),
              changes.removedDeleteFiles())) {
        for (ContentFile<?> file : kind) {
          String key = keys.of(file.specId(), file.partition());
          if (key == null) {
            return false;
          }
          touched.add(key);
        }
      }
    }
    return history.isPresent();
  }
}
