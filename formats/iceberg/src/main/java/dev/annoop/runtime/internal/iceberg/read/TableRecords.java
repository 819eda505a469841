package dev.annoop.runtime.internal.iceberg.read;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.iceberg.schema.Binding;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.NumberedRows;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.internal.spi.source.RowRecords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Reads the live rows of one table's pieces after another's. */
final class TableRecords extends RowRecords {

  private final List<Binding> bindings = new ArrayList<>();
  private final List<Deletes> deletes = new ArrayList<>();
  private final FileRows files;
  private @Nullable NumberedRows current;

  /** Rows of the next piece that are to count as deleted too. */
  @Nullable LongPredicate leftOut;

  TableRecords(
      List<TableFiles> tables, Query query, PieceBytes bytes, Heap heap, Configuration conf)
      throws Refusal {
    super(query, conf);
    files = new FileRows(rows, bytes, heap, conf);
    for (TableFiles table : tables) {
      bindings.add(table.bind(rows.row));
      deletes.add(new Deletes(table, bytes, heap, conf));
    }
  }

  @Override
  protected Map<Integer, @Nullable Object> constantsOf(Piece piece) {
    Binding binding = bindings.get(FileTask.of(piece).table);
    rows.useIds(binding);
    return FileRows.constantsOf(FileTask.of(piece), rows.row, binding);
  }

  @Override
  protected @Nullable RowReader rowsOf(Piece piece) throws IOException {
    FileTask file = FileTask.of(piece);
    LongPredicate deleted = file.hasDeletes() ? inOrder(deletes.get(file.table).in(piece)) : null;
    if (leftOut != null) {
      deleted = deleted == null ? leftOut : deleted.or(leftOut);
    }
    current = files.open(piece, file.format);
    if (current != null && deleted != null) {
      current.leaveOut(deleted);
    }
    return current;
  }

  /** A file's rows are asked for from first to last, so none needs a search. */
  private static LongPredicate inOrder(Roaring64NavigableMap places) {
    LongIterator rest = places.getLongIterator();
    long[] next = {-1};
    return index -> {
      while (next[0] < index) {
        next[0] = rest.hasNext() ? rest.next() : Long.MAX_VALUE;
      }
      return next[0] == index;
    };
  }

  /** The index in its file of the row that was last given. */
  long rowIndex() {
    return requireNonNull(current).rowIndex();
  }
}
