package dev.annoop.tests.connector;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Planning;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.internal.spi.source.RowRecords;
import dev.annoop.runtime.internal.spi.source.Scan;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;

/** Reads a ledger in ranges of rows. Its position is the number of rows that have been read. */
record LedgerSource(Query query) implements Source {
  private static final int ROWS_A_PIECE = 2;

  @Override
  public Scan plan(Planning planning) throws IOException {
    List<Piece> pieces = new ArrayList<>();
    for (String location : planning.locations) {
      int from = 0;
      int to = Ledger.load(location).rows().size();
      if (planning.progress != null) {
        from = planning.progress.positionOf(location).map(Integer::parseInt).orElse(0);
        to = Integer.parseInt(planning.progress.advance(location, Integer.toString(to)));
      }
      for (int first = from; first < to; first += ROWS_A_PIECE) {
        pieces.add(
            Piece.whole(location, Math.min(ROWS_A_PIECE, to - first))
                .withPayload(new IntWritable(first)));
      }
    }
    return () -> pieces;
  }

  @Override
  public PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) throws IOException {
    return new RowRecords(query, conf) {
      @Override
      protected RowReader rowsOf(Piece piece) throws IOException {
        int first = ((IntWritable) piece.payload).get();
        List<Map<String, String>> stored = Ledger.load(piece.path).rows();
        return new RowReader() {
          private int next = first;

          @Override
          public Object next() throws IOException {
            if (next == first + piece.length) {
              return null;
            }
            Map<String, String> cells = stored.get(next++);
            rows.row.fields.forEach(
                field -> rows.converters[field.index].set(cells.get(field.name)));
            return rows.build();
          }

          @Override
          public String position() {
            return "row " + next;
          }
        };
      }
    };
  }
}
