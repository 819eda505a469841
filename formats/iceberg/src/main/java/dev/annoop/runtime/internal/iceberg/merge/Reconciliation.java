package dev.annoop.runtime.internal.iceberg.merge;

import dev.annoop.runtime.internal.iceberg.write.Fragments;
import dev.annoop.runtime.internal.iceberg.write.Layout;
import dev.annoop.runtime.internal.iceberg.write.RollingFile;
import dev.annoop.runtime.internal.iceberg.write.TableWriter;
import dev.annoop.runtime.internal.iceberg.write.WrittenFile;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.table.Chore;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Decides for each key between the run's rows and the table's, and writes the rows that win.
 *
 * @param deletedLayout that of the files of deleted keys
 */
record Reconciliation(MergeFields fields, Layout layout, Layout deletedLayout)
    implements Chore.Reduction {
  /** What one reducer has done. */
  static final class Result implements Serializable {
    private static final long serialVersionUID = 1L;

    final ArrayList<WrittenFile> rows = new ArrayList<>();
    final ArrayList<WrittenFile> deletedKeys = new ArrayList<>();
    final EnumMap<Changes.Merged, Long> counts = new EnumMap<>(Changes.Merged.class);

    /** By the number of a data file, the places of the rows that go, as a serialised bitmap. */
    final HashMap<Integer, byte[]> replaced = new HashMap<>();
  }

  @Override
  public byte[] run(ReduceContext<BytesWritable, BytesWritable, ?, ?> task, Heap heap)
      throws IOException, InterruptedException {
    Keys keys = new Keys(this, heap, task);
    try (keys.rows;
        keys.deletedKeys) {
      while (task.nextKey()) {
        keys.reconcile(task.getValues());
      }
    }
    return Fragments.of(keys.finish());
  }

  /** The state of one reducer. */
  private static final class Keys {
    private final MergeFields fields;
    private final DataType stored;
    private final MergeFields.Extractor extractor;
    private final OrderedDecoder decoder = new OrderedDecoder();
    private final Result result = new Result();
    private final TableWriter rows;
    private final RollingFile deletedKeys;
    private final Map<Integer, Roaring64NavigableMap> replaced = new HashMap<>();

    // Of the current key: any version, the run's latest, the table's latest, and the latest that
    // must stay deleted.
    private final Version next = new Version();
    private final Version ofRun = new Version();
    private final Version ofTable = new Version();
    private final Version carried = new Version();

    /**
     * The file and the place of each of the key's rows in the table. Plain appends may have left
     * several.
     */
    private final Bytes places = new Bytes();

    Keys(Reconciliation plan, Heap heap, TaskAttemptContext task) throws IOException {
      fields = plan.fields;
      stored = fields.storedRow();
      extractor = fields.new Extractor(stored);
      rows = new TableWriter(plan.layout, stored, heap, task);
      deletedKeys =
          new RollingFile(
              plan.deletedLayout,
              extractor.columns,
              List.of(),
              heap.sharedBy(4),
              task.getConfiguration(),
              result.deletedKeys);
    }

    void reconcile(Iterable<BytesWritable> versions) throws IOException {
      ofRun.clear();
      ofTable.clear();
      carried.clear();
      places.length = 0;
      long rowsOfRun = 0;
      boolean isTied = false;
      for (BytesWritable version : versions) {
        next.set(version);
        if (!next.isOfRun()) {
          noteStored();
        } else if (rowsOfRun++ == 0 || next.compareTo(ofRun) > 0) {
          ofRun.set(next);
          isTied = false;
        } else {
          isTied |= next.compareTo(ofRun) == 0 && !next.hasSameEffect(ofRun);
        }
      }
      if (isTied) {
        throw FatalException.of(
            "Two rows with %s differ, and %s.",
            extractor.describeKey(ofRun.row(stored, decoder)),
            fields.rule.latest.isEmpty()
                ? "nothing says which is later. Give @MergeBy a latest"
                : "have the same " + String.join(" and ", fields.rule.latest));
      }
      boolean wins =
          rowsOfRun > 0 && (fields.rule.latest.isEmpty() || ofRun.compareTo(ofTable) > 0);
      Changes.Merged outcome = wins ? apply() : Changes.Merged.IGNORED;
      if (rowsOfRun > 0) {
        result.counts.merge(outcome, 1L, Long::sum);
      }
      if (rowsOfRun > 1) {
        result.counts.merge(Changes.Merged.IGNORED, rowsOfRun - 1, Long::sum);
      }
      if (wins && ofRun.kind() == Version.DELETING && fields.remembersDeleted()) {
        deletedKeys.write(extractor.of(ofRun.row(stored, decoder)));
      } else if (!carried.isEmpty()) {
        deletedKeys.write(carried.row(extractor.columns, decoder));
      }
    }

    private void noteStored() {
      // A key that another writer has brought back goes by its row, and not by its deletion.
      boolean isLive = next.kind() == Version.STORED;
      if (isLive == (places.length > 0) ? next.compareTo(ofTable) > 0 : isLive) {
        ofTable.set(next);
      }
      if (isLive) {
        places.writeInt(next.file());
        places.writeHighBytes(next.index(), Long.BYTES);
      } else if (next.kind() == Version.CARRIED && next.compareTo(carried) > 0) {
        carried.set(next);
      }
    }

    private Changes.Merged apply() throws IOException {
      for (int at = 0; at < places.length; at += Integer.BYTES + Long.BYTES) {
        replaced
            .computeIfAbsent(places.intAt(at), file -> new Roaring64NavigableMap())
            .addLong(places.longAt(at + Integer.BYTES));
      }
      if (ofRun.kind() == Version.DELETING) {
        return places.length > 0 ? Changes.Merged.DELETED : Changes.Merged.IGNORED;
      }
      rows.write(ofRun.row(stored, decoder));
      return places.length > 0 ? Changes.Merged.CHANGED : Changes.Merged.ADDED;
    }

    Result finish() throws IOException {
      deletedKeys.close();
      result.rows.addAll(rows.files());
      for (Map.Entry<Integer, Roaring64NavigableMap> file : replaced.entrySet()) {
        Bytes bitmap = new Bytes();
        file.getValue().serialize(new DataOutputStream(bitmap));
        result.replaced.put(file.getKey(), Arrays.copyOf(bitmap.array, bitmap.length));
      }
      return result;
    }
  }
}
