package dev.annoop.runtime.internal.orc;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.format.BinaryReading;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.source.BatchReader;
import java.io.IOException;
import java.util.Arrays;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one file, a stripe at a time, in the library's batches. */
final class Stripes extends BatchReader {
  private final StoredFile stored;
  private final Reader file;
  private final RowBuilder rows;
  private final OrcValues values;
  private final VectorizedRowBatch vectors;
  private final OrcVector.Fields fields;
  private final Batch batch;
  private final boolean[] included;
  private @Nullable StripeRows stripe;
  private int nextStripe;

  static BinaryReading.TaskReader forTask(RowBuilder rows) {
    OrcValues values = new OrcValues(rows);
    return stored -> {
      Reader file = OrcFiles.open(stored, rows.hasIds());
      // Hive gives a file with no rows no columns either.
      try {
        return file.getNumberOfRows() == 0 ? null : new Stripes(stored, file, rows, values);
      } catch (RuntimeException e) {
        throw OrcFiles.damaged(e);
      }
    };
  }

  private Stripes(StoredFile stored, Reader file, RowBuilder rows, OrcValues values)
      throws IOException {
    super(stored.sampleRate);
    this.stored = stored;
    this.file = file;
    this.rows = rows;
    this.values = values;
    TypeDescription schema = OrcColumns.checkRows(file.getSchema());
    if (!rows.hasIds()
        && schema.getFieldNames().stream().allMatch(name -> name.matches("_col\\d+"))
        && rows.row.fields.stream().noneMatch(field -> field.name.matches("_?col\\d+"))) {
      throw new FatalException(
          "its columns have Hive's names _col0, _col1 and so on, and only Hive's catalogue knows"
              + " which is which. Give each field a @Column(name = \"_col0\").");
    }
    vectors =
        schema.createRowBatch(
            TypeDescription.RowBatchVersion.USE_DECIMAL64,
            (int) Math.min(Batch.MOST_ROWS, file.getNumberOfRows()));
    values.needsClock = false;
    fields = new OrcVector.Fields(schema, vectors.cols, rows, values);
    batch = new Batch(rows, fields.vectors);
    included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    for (int column = 0; column < fields.indexes.length; column++) {
      TypeDescription type = schema.getChildren().get(column);
      Arrays.fill(included, type.getId(), type.getMaximumId() + 1, fields.indexes[column] >= 0);
    }
  }

  @Override
  protected @Nullable Batch load() throws IOException {
    try {
      while (leftInBlock() <= 0 || !requireNonNull(stripe).next(vectors)) {
        close();
        if (nextStripe == file.getStripes().size()) {
          return null;
        }
        startStripe(nextStripe++);
      }
      fields.fill(vectors.size);
      batch.start(vectors.size, rowsBefore());
    } catch (RuntimeException e) {
      throw OrcFiles.damaged(e);
    }

    return batch;
  }

  private void startStripe(int index) throws IOException {
    StripeInformation place = file.getStripes().get(index);
    int side = stored.locate(place.getOffset() + place.getLength() / 2);
    rowsBeforeRange += side < 0 ? place.getNumberOfRows() : 0;
    startBlock(side == 0 ? place.getNumberOfRows() : 0);
    if (side != 0) {
      return;
    }
    StripePruning pruning = new StripePruning(file, fields.indexes, rows);
    if (place.getNumberOfRows() == 0 || !pruning.mayHold(index)) {
      return;
    }
    StripeBytes bytes = new StripeBytes(stored, file, place);
    values.clock = values.needsClock ? bytes.fixClock() : WritersClock.UTC;
    stripe = new StripeRows(bytes, included, stored.heap);
    long first = pruning.seekIn(stripe);
    wantInBlock(first, pruning.rowsLeft(place));
  }

  @Override
  public String position() {
    return stored.position(rowNumber());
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
