package dev.annoop.runtime.internal.iceberg.merge;

import static java.util.stream.Collectors.toMap;

import dev.annoop.runtime.internal.iceberg.catalog.Lineage;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.read.FilePlanner;
import dev.annoop.runtime.internal.iceberg.read.FileTask;
import dev.annoop.runtime.internal.iceberg.read.LiveFiles;
import dev.annoop.runtime.internal.iceberg.read.WholeFile;
import dev.annoop.runtime.internal.iceberg.schema.Pruning;
import dev.annoop.runtime.internal.iceberg.write.Fragments;
import dev.annoop.runtime.internal.iceberg.write.Kept;
import dev.annoop.runtime.internal.iceberg.write.Outcome;
import dev.annoop.runtime.internal.iceberg.write.RunFolder;
import dev.annoop.runtime.internal.iceberg.write.WrittenFile;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.Chore;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * The job in which a run's rows meet the keys of one snapshot, and the change that follows from it.
 */
final class MergeJob implements Outcome {

  private final NamedTable named;
  private final MergeFields fields;
  private final RunFolder folder;
  private final RunKeys keys;

  /** Null if the run does not build on the table's rows. */
  private final @Nullable BaseTable table;

  /** The data files that are read, each at the place of its number. */
  private final List<FileScanTask> read = new ArrayList<>();

  /** The files of deleted keys that were there, and those of them that this merge takes in. */
  private final Map<String, Long> deletedBefore = new TreeMap<>();

  private final List<String> carried = new ArrayList<>();

  private final List<DataFile> rows = new ArrayList<>();
  private final List<WrittenFile> deletedKeys = new ArrayList<>();
  private final Map<Changes.Merged, Long> counts = new EnumMap<>(Changes.Merged.class);
  private @Nullable PositionDeletes deletes;

  MergeJob(
      NamedTable named,
      @Nullable BaseTable table,
      MergeFields fields,
      RunKeys keys,
      RunFolder folder) {
    this.named = named;
    this.table = table;
    this.fields = fields;
    this.keys = keys;
    this.folder = folder;
    Stream.of(Changes.Merged.values()).forEach(outcome -> counts.put(outcome, 0L));
  }

  void run(List<Staged> staged, Reconciliation reducers, Class<?> jarClass) throws IOException {
    if (staged.isEmpty()) {
      return;
    }
    List<Chore> chores = new ArrayList<>(staged);
    if (table != null) {
      chores.addAll(
          scansOf(
              table,
              reducers.layout().schema,
              staged.stream().mapToLong(Staged::deletedBytes).sum()));
    }
    Map<FileScanTask, Roaring64NavigableMap> replaced = new LinkedHashMap<>();
    for (byte[] fragment :
        Services.get().run("merge", chores, reducers, jarClass, folder.path(), named.conf)) {
      Reconciliation.Result result = Fragments.read(fragment, Reconciliation.Result.class);
      result.rows.forEach(file -> rows.add(file.asData(reducers.layout().spec)));
      deletedKeys.addAll(result.deletedKeys);
      result.counts.forEach((outcome, count) -> counts.merge(outcome, count, Long::sum));
      for (Map.Entry<Integer, byte[]> file : result.replaced.entrySet()) {
        Roaring64NavigableMap places = new Roaring64NavigableMap();
        places.deserialize(new DataInputStream(new ByteArrayInputStream(file.getValue())));
        replaced
            .computeIfAbsent(read.get(file.getKey()), any -> new Roaring64NavigableMap())
            .or(places);
      }
    }
    if (!replaced.isEmpty()) {
      deletes = new PositionDeletes(named, folder);
      deletes.write(replaced);
    }
  }

  private List<KeyScan> scansOf(BaseTable seen, Schema schema, long deletedBytes)
      throws IOException {
    FilePlanner planner = new FilePlanner(named, schema, 0);
    List<KeyScan.Entry> entries = new ArrayList<>();
    List<String> keyColumns =
        fields.compared.columns().stream()
            .map(column -> seen.schema().findColumnName(column.fieldId()))
            .filter(Objects::nonNull)
            .toList();
    try (CloseableIterable<FileScanTask> files =
        LiveFiles.of(seen, keys.filter(seen), keyColumns)) {
      for (FileScanTask file : files) {
        if (keys.mayBeIn(file.file(), seen)) {
          entries.add(
              new KeyScan.Entry(
                  new WholeFile(planner.pieceOf(file.file(), file.deletes())),
                  Version.STORED,
                  read.size(),
                  file.file().recordCount()));
          read.add(file);
        }
      }
    }
    entries.sort(Comparator.comparing(entry -> entry.file().piece(), planner.order()));
    if (!fields.rule.latest.isEmpty()) {
      addDeletedKeys(new Kept(named, seen.operations().current()), deletedBytes, entries);
    }
    String filter = keys.hashes == null || entries.isEmpty() ? null : save(keys.hashes);
    return Chore.deal(entries, KeyScan.Entry::cost).stream()
        .map(share -> new KeyScan(planner.files, fields, share, filter))
        .toList();
  }

  /**
   * A new file takes in those that are not much larger, so there are always few, and a key is
   * copied only a few times in its life.
   */
  private void addDeletedKeys(Kept kept, long newBytes, List<KeyScan.Entry> entries)
      throws IOException {
    deletedBefore.putAll(kept.withPrefix(Kept.DELETED));
    long taken = newBytes == 0 ? 0 : newBytes + Piece.OPEN_COST;
    for (Map.Entry<String, Long> file :
        deletedBefore.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
      boolean isCarried = file.getValue() <= 2 * taken;
      if (isCarried) {
        taken += file.getValue();
        carried.add(file.getKey());
      }
      entries.add(
          new KeyScan.Entry(
              new WholeFile(
                  kept.existing(file.getKey()).toString(), file.getValue(), new FileTask()),
              isCarried ? Version.CARRIED : Version.DELETED,
              -1,
              file.getValue() / Long.BYTES));
    }
  }

  private String save(RoaringBitmap hashes) throws IOException {
    Path file = new Path(folder.scratch(), UUID.randomUUID().toString());
    ByteBuffer bytes = ByteBuffer.allocate(hashes.serializedSizeInBytes());
    hashes.serialize(bytes);
    try (OutputStream out = named.store(file).create(file)) {
      out.write(bytes.array());
    }
    return file.toString();
  }

  @Override
  public List<DataFile> dataFiles() {
    return rows;
  }

  @Override
  public Map<String, Long> otherFiles() {
    Map<String, Long> files = new HashMap<>();
    if (deletes != null) {
      deletes.added.forEach(file -> files.put(file.location(), file.fileSizeInBytes()));
    }
    return files;
  }

  @Override
  public Map<String, String> keptFiles() {
    return deletedKeys.stream()
        .collect(
            toMap(
                file -> Kept.DELETED + new Path(file.location()).getName(), WrittenFile::location));
  }

  @Override
  public Map<Changes.Merged, Long> merged() {
    return counts;
  }

  /**
   * It fails if another writer may have added, changed or deleted one of the run's keys, or has
   * moved one of their rows.
   */
  @Override
  public SnapshotUpdate<?> update(Transaction transaction, TableMetadata latest, Kept kept)
      throws IOException {
    if (counts.values().stream().allMatch(count -> count == 0)) {
      return transaction.newAppend();
    }
    Snapshot start = table == null ? null : table.currentSnapshot();
    new Lineage(latest, transaction.table().io()).since(start);
    ValidationException.check(
        start == null || latest.snapshot(start.snapshotId()) != null, "Its history has expired.");
    ValidationException.check(
        fields.rule.latest.isEmpty() || kept.withPrefix(Kept.DELETED).equals(deletedBefore),
        "Another run has deleted keys.");
    kept.replace(carried, Map.of());
    RowDelta delta =
        transaction
            .newRowDelta()
            .conflictDetectionFilter(
                Pruning.trusted(keys.filter(transaction.table()), transaction.table(), false))
            .validateDeletedFiles()
            .validateNoConflictingDataFiles()
            .validateNoConflictingDeleteFiles();
    rows.forEach(delta::addRows);
    if (deletes != null) {
      deletes.added.forEach(delta::addDeletes);
      deletes.removed.forEach(delta::removeDeletes);
      delta.validateDataFilesExist(
          deletes.added.stream().map(DeleteFile::referencedDataFile).toList());
    }
    return start == null ? delta : delta.validateFromSnapshot(start.snapshotId());
  }
}
