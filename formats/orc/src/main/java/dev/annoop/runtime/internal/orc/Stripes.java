package dev.annoop.runtime.internal.orc;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.format.BinaryReading;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.rows.FieldReader;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.Decimal64ColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one file after another, a stripe at a time, in the library's batches. */
final class Stripes implements BinaryReading.TaskReader, RowReader {

  private final RowBuilder rows;
  private final OrcValues values = new OrcValues();

  // The file.
  private @Nullable StoredFile stored;
  private @Nullable Reader file;
  private @Nullable StripeRows stripe;
  private VectorizedRowBatch batch = new VectorizedRowBatch(0);
  private FieldReader[] readers = {};
  private boolean[] included = {};
  private int[] fields = {};
  private int nextStripe;
  private long stripesEnd;
  private long number;
  private long leftInStripe;
  private int row;

  Stripes(RowBuilder rows) {
    this.rows = rows;
  }

  @Override
  public RowReader read(StoredFile next) throws IOException {
    stored = next;
    file = OrcFiles.open(next);
    nextStripe = row = 0;
    stripesEnd = number = leftInStripe = 0;
    batch.size = 0;
    // Hive gives a file with no rows no columns either.
    if (file.getNumberOfRows() > 0) {
      bind(OrcColumns.checkRows(file.getSchema()));
    }
    return this;
  }

  private void bind(TypeDescription schema) throws IOException {
    if (schema.getFieldNames().stream().allMatch(name -> name.matches("_col\\d+"))
        && rows.row.fields.stream().noneMatch(field -> field.name.matches("_?col\\d+"))) {
      throw new FatalException(
          "its columns have Hive's names _col0, _col1 and so on, and only Hive's catalogue knows"
              + " which is which. Give each field a @Column(name = \"_col0\").");
    }
    fields = rows.resolve(schema.getFieldNames());
    readers = rows.readers();
    included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    batch =
        schema.createRowBatch(
            TypeDescription.RowBatchVersion.USE_DECIMAL64,
            (int)
                Math.min(VectorizedRowBatch.DEFAULT_SIZE, requireNonNull(file).getNumberOfRows()));
    values.needsClock = false;
    for (int column = 0; column < fields.length; column++) {
      TypeDescription type = schema.getChildren().get(column);
      if (fields[column] >= 0) {
        Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true);
        readers[fields[column]] =
            new Column(type, batch.cols[column], rows.converters[fields[column]]);
      }
    }
  }

  private final class Column extends FieldReader {
    private final Converter converter;
    private final OrcValues.Value value;

    /** Null unless it holds numbers that all fit a primitive field. */
    private final @Nullable LongColumnVector numbers;

    /** The same for dates, and for decimals of this scale. */
    private final @Nullable LongColumnVector ready;

    private final int scale;

    Column(TypeDescription type, ColumnVector vector, Converter converter) throws IOException {
      this.converter = converter;
      value = values.of(type, vector, converter.type);
      Class<?> stored = OrcColumns.classOf(type);
      Kind wanted = converter.type.kind;
      boolean fits =
          stored == Integer.class
              ? wanted == Kind.INT || wanted == Kind.LONG
              : stored == Long.class && wanted == Kind.LONG;
      numbers = fits ? (LongColumnVector) vector : null;
      RowField field = converter.type.column;
      scale = vector instanceof Decimal64ColumnVector ? type.getScale() : -1;
      ready =
          stored == converter.type.javaClass
                  && (stored == LocalDate.class
                      || (scale >= 0
                          && (field.scale() < 0 || field.scale() == scale)
                          && converter.type.precision() >= type.getPrecision()))
              ? (LongColumnVector) vector
              : null;
    }

    @Override
    public @Nullable Object read() throws IOException {
      if (ready == null || !ready.noNulls) {
        return converter.fit(value.at(row));
      }
      long number = ready.vector[ready.isRepeating ? 0 : row];
      return scale >= 0 ? BigDecimal.valueOf(number, scale) : values.date(number);
    }

    @Override
    public long readLong() throws IOException {
      if (numbers == null || !numbers.noNulls) {
        return super.readLong();
      }
      return numbers.vector[numbers.isRepeating ? 0 : row];
    }
  }

  @Override
  public @Nullable Object next() throws IOException {
    try {
      int sampleRate = requireNonNull(stored).sampleRate;
      long step =
          sampleRate > 1 && number > 0 && number % StoredFile.SAMPLED_TOGETHER == 0
              ? (sampleRate - 1L) * StoredFile.SAMPLED_TOGETHER + 1
              : 1;
      while (row + step >= batch.size) {
        step -= Math.max(0, batch.size - 1 - row);
        number += Math.max(0, batch.size - 1 - row);
        if (!loadBatch()) {
          return null;
        }
      }
      row += (int) step;
      number += step;
      return rows.build(readers);
    } catch (RuntimeException e) {
      throw OrcFiles.damaged(e);
    }
  }

  /** Leaves the cursor before the first row. */
  private boolean loadBatch() throws IOException {
    row = -1;
    batch.size = 0;
    while (leftInStripe <= 0 || !requireNonNull(stripe).next(batch)) {
      close();
      if (nextStripe == requireNonNull(file).getStripes().size()) {
        return false;
      }
      startStripe(file, nextStripe++, requireNonNull(stored));
    }
    leftInStripe -= batch.size;
    return true;
  }

  private void startStripe(Reader reader, int index, StoredFile chunk) throws IOException {
    StripeInformation place = reader.getStripes().get(index);
    long middle = Math.min(chunk.length - 1, place.getOffset() + place.getLength() / 2);
    leftInStripe = 0;
    if (middle < chunk.start || middle >= chunk.end) {
      return;
    }
    number = stripesEnd;
    stripesEnd += place.getNumberOfRows();
    StripePruning pruning = new StripePruning(reader, fields, rows);
    if (place.getNumberOfRows() == 0 || !pruning.mayHold(index)) {
      return;
    }
    StripeBytes bytes = new StripeBytes(chunk, reader, place);
    values.clock = values.needsClock ? bytes.fixClock() : WritersClock.UTC;
    stripe = new StripeRows(bytes, included, chunk.heap);
    number += pruning.seekIn(stripe);
    leftInStripe = pruning.rowsLeft(place);
  }

  @Override
  public String position() {
    return requireNonNull(stored).position(number);
  }

  @Override
  public void close() throws IOException {
    StripeRows open = stripe;
    stripe = null;
    if (open != null) {
      open.close();
    }
  }
}
