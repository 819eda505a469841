package dev.annoop.runtime.internal.iceberg.tool;

import dev.annoop.runtime.internal.iceberg.read.FileTask;
import dev.annoop.runtime.internal.iceberg.read.LiveRows;
import dev.annoop.runtime.internal.iceberg.read.TableFiles;
import dev.annoop.runtime.internal.iceberg.read.WholeFile;
import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.iceberg.write.Fragments;
import dev.annoop.runtime.internal.iceberg.write.Layout;
import dev.annoop.runtime.internal.iceberg.write.TableWriter;
import dev.annoop.runtime.internal.iceberg.write.WrittenFile;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.Chore;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.iceberg.MetadataColumns;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Copies the live rows of some files to new ones.
 *
 * @param groups the files of each go into one file, unless that gets too large or they are of an
 *     earlier partitioning
 * @param erased the rows to leave out, if any. Then each group is one file, which stays if it has
 *     none of them.
 */
record Rewrite(
    TableFiles table,
    Layout layout,
    List<List<WholeFile>> groups,
    @Nullable Where erased,
    boolean dryRun)
    implements Chore {
  /** What one or all of the chores have done. */
  static final class Result implements Serializable {
    private static final long serialVersionUID = 1L;

    final ArrayList<WrittenFile> written = new ArrayList<>();

    /** By the path of each file that has any, how many rows are left out. */
    final HashMap<String, Long> erased = new HashMap<>();
  }

  @Override
  public byte[] run(TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> task, Heap heap)
      throws IOException {
    DataType row = Columns.rowOf(layout.schema.asStruct());
    boolean hasRowIds = layout.schema.findField(MetadataColumns.ROW_ID.fieldId()) != null;
    Result result = new Result();
    List<Piece> ahead =
        erased != null
            ? List.of()
            : groups.stream().flatMap(List::stream).map(WholeFile::piece).toList();
    Iterator<Piece> pieces = ahead.iterator();
    try (LiveRows rows =
        new LiveRows(table, row, List.of(), ahead, heap, task.getConfiguration())) {
      if (!hasRowIds) {
        rows.giveViews();
      }
      for (List<WholeFile> group : groups) {
        Roaring64NavigableMap matches =
            erased == null ? null : matchesIn(group.get(0), erased, result, heap, task);
        if (matches != null && (matches.isEmpty() || dryRun)) {
          continue;
        }
        TableWriter out = new TableWriter(layout, row, heap, task);
        try (out) {
          for (WholeFile file : group) {
            rows.open(
                pieces.hasNext() ? pieces.next() : file.piece(),
                matches == null ? null : matches::contains);
            for (Object value; (value = rows.next()) != null; ) {
              if (hasRowIds) {
                fillRowIds((Object[]) value, file.task(), rows.rowIndex());
              }
              out.write(value);
              task.progress();
            }
          }
        }
        result.written.addAll(out.files());
      }
    }
    return Fragments.of(result);
  }

  /** Reads only the columns that the conditions name. */
  private Roaring64NavigableMap matchesIn(
      WholeFile file, Where where, Result result, Heap heap, TaskAttemptContext task)
      throws IOException {
    Roaring64NavigableMap matches = new Roaring64NavigableMap();
    try (LiveRows rows =
        new LiveRows(
            table, where.row(), where.conditions, List.of(), heap, task.getConfiguration())) {
      rows.open(file.piece(), null);
      for (task.progress(); rows.next() != null; task.progress()) {
        matches.addLong(rows.rowIndex());
      }
    }
    if (!matches.isEmpty()) {
      result.erased.put(file.path(), matches.getLongCardinality());
    }
    return matches;
  }

  /**
   * In version 3, a row's id and the number of its last change follow from its place, until it is
   * moved. They are its last two columns.
   */
  private static void fillRowIds(Object[] row, FileTask file, long index) {
    if (file.firstRowId >= 0) {
      row[row.length - 2] =
          Objects.requireNonNullElse(row[row.length - 2], file.firstRowId + index);
      row[row.length - 1] = Objects.requireNonNullElse(row[row.length - 1], file.sequence);
    }
  }
}
