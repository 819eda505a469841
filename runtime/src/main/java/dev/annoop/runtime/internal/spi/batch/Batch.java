package dev.annoop.runtime.internal.spi.batch;

import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.RowView;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some consecutive rows of a file, as a vector for each field, and a selection of those that are
 * wanted. A reader fills the same batch again and again.
 */
public final class Batch {
  /** Enough to spread the cost of each step, and few enough to stay in the CPU's cache. */
  public static final int MOST_ROWS = 1024;

  private static final int[] ALL = IntStream.range(0, MOST_ROWS).toArray();

  /** The selected rows, in order. */
  final int[] selection;

  private final RowVector rows;
  private int count;

  /** How many of the selected rows have been given out. */
  private int given;

  private long rowsBefore;

  private final RowView view =
      new RowView() {
        @Override
        protected Class<?> type() {
          return rowClass();
        }

        @Override
        protected void write(FieldWriter[] out) throws IOException {
          int row = selection[given - 1];
          for (int i = 0; i < out.length; i++) {
            rows.fields[i].copy(row, out[i]);
          }
        }

        @Override
        protected @Nullable Object get(int field) {
          return vector(field).get(selection[given - 1]);
        }
      };

  /** The columns are by field, as for a {@link RowVector}. */
  public Batch(RowBuilder builder, @Nullable Vector[] columns) {
    rows = new RowVector(builder, columns);
    selection = new int[MOST_ROWS];
  }

  /** Selects all of the rows that the columns now hold, which follow so many others. */
  public void start(int size, long before) {
    rows.set(size, null);
    System.arraycopy(ALL, 0, selection, 0, size);
    count = size;
    given = 0;
    rowsBefore = before;
  }

  public Class<?> rowClass() {
    return rows.type.javaClass;
  }

  /** How many rows are selected. */
  public int count() {
    return count;
  }

  /** The place in the vectors of one of the selected rows. */
  public int row(int index) {
    return selection[index];
  }

  public Vector vector(int field) {
    return rows.fields[field];
  }

  /**
   * Whether every value fits its field. Only then may conditions and writers work on the vectors.
   * Otherwise each row must be built, so that a bad one is reported.
   */
  public boolean isSound() {
    return rows.isSound(null);
  }

  /** Leaves out the rows of a sound batch that do not match. */
  public void select(Condition condition) {
    Vector column = vector(condition.field());
    if (column instanceof ScalarVector) {
      count = ((ScalarVector) column).select(condition, selection, count);
    } else {
      selectByNumber(number -> condition.matches(column.get((int) (number - rowsBefore))));
    }
  }

  /** Keeps the rows whose numbers pass the test. The first that a reader could give is 0. */
  public void selectByNumber(LongPredicate test) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      selection[kept] = selection[i];
      kept += test.test(rowsBefore + selection[i]) ? 1 : 0;
    }
    count = kept;
  }

  /** Whether each selected row has been given out. */
  public boolean isSpent() {
    return given == count;
  }

  /** Builds the next selected row. */
  public Object next() throws IOException {
    return rows.build(selection[given++]);
  }

  /** The next selected row of a sound batch, for a writer that does not keep it. */
  public RowView nextView() {
    given++;
    return view;
  }

  /** Says that all selected rows have been taken from the vectors. */
  public void spend() {
    given = count;
  }

  /** The number of the row that was last given out, from 1. */
  public long rowNumber() {
    return rowsBefore + (given == 0 ? 0 : selection[given - 1] + 1);
  }
}
