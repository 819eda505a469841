package dev.annoop.runtime.internal.iceberg.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** A table's snapshots. Those that have expired are looked for in its earlier metadata files. */
public final class Lineage {

  private final FileIO io;
  private final @Nullable Snapshot current;
  private final Map<Long, Snapshot> known = new HashMap<>();

  /** The oldest that has been read, or null once no older one is left. */
  private @Nullable TableMetadata oldest;

  public Lineage(TableMetadata latest, FileIO io) {
    this.io = io;
    current = latest.currentSnapshot();
    add(latest);
  }

  private void add(TableMetadata metadata) {
    oldest = metadata;
    metadata.snapshots().forEach(snapshot -> known.putIfAbsent(snapshot.snapshotId(), snapshot));
  }

  /** Null if nothing tells of it any more. An expired one has its summary, but perhaps no files. */
  public @Nullable Snapshot find(long id) {
    return find(id, 0);
  }

  /** The same for a snapshot that was made at this time, and so is in no file from before. */
  @Nullable Snapshot find(long id, long madeAt) {
    while (!known.containsKey(id) && oldest != null && oldest.lastUpdatedMillis() >= madeAt) {
      List<TableMetadata.MetadataLogEntry> earlier = oldest.previousFiles();
      oldest = null;
      try {
        if (!earlier.isEmpty()) {
          add(TableMetadataParser.read(io, earlier.get(earlier.size() - 1).file()));
        }
      } catch (NotFoundException e) {
        // Old metadata files are deleted, the oldest first.
      }
    }
    return known.get(id);
  }

  /**
   * The snapshots after one, up to another, from the latest back. Empty unless the first is known
   * to be an ancestor.
   *
   * @param after null for the start of the table
   */
  public Optional<List<Snapshot>> between(@Nullable Long after, @Nullable Snapshot upTo) {
    List<Snapshot> snapshots = new ArrayList<>();
    for (Long id = upTo == null ? null : upTo.snapshotId(); !Objects.equals(id, after); ) {
      Snapshot snapshot = id == null ? null : find(id);
      if (snapshot == null) {
        return Optional.empty();
      }
      snapshots.add(snapshot);
      id = snapshot.parentId();
    }
    return Optional.of(snapshots);
  }

  /**
   * The snapshots after the one that a run has started from. Its commit must fail if they are not
   * known.
   */
  public List<Snapshot> since(@Nullable Snapshot seen) {
    return between(seen == null ? null : seen.snapshotId(), current)
        .orElseThrow(
            () -> new ValidationException("It has been rolled back, or its history has expired."));
  }

  /**
   * Whether its summary shows that, as it does for a compaction, and for a run that has only moved
   * its checkpoint. A writer may leave out any count, so one that is missing shows nothing by
   * itself.
   */
  public static boolean changesNoRow(Snapshot snapshot) {
    Map<String, String> summary = snapshot.summary();
    return DataOperations.REPLACE.equals(snapshot.operation())
        || (summary != null
            && "0".equals(summary.get(SnapshotSummary.CHANGED_PARTITION_COUNT_PROP))
            && Stream.of(
                    SnapshotSummary.ADDED_FILES_PROP,
                    SnapshotSummary.DELETED_FILES_PROP,
                    SnapshotSummary.ADDED_DELETE_FILES_PROP,
                    SnapshotSummary.REMOVED_DELETE_FILES_PROP)
                .noneMatch(summary::containsKey));
  }
}
