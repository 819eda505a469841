package dev.annoop.runtime.internal.avro;

import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.source.NumberedRows;
import java.io.EOFException;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads the records of one range of a container file, a block at a time. */
final class AvroRowReader implements NumberedRows {
  private final StoredFile file;
  private final AvroBlocks blocks;
  private final AvroValues values;
  private long count;
  private BooleanSupplier leftOut = () -> false;
  private BinaryDecoder block = DecoderFactory.get().binaryDecoder(new byte[0], null);

  AvroRowReader(StoredFile file, RowBuilder rows) throws IOException {
    this.file = file;
    blocks = new AvroBlocks(file);
    values =
        new AvroValues(
            blocks.schema(), rows, WritersCalendar.of(blocks.metadata::get, rows.hasIds()));
  }

  @Override
  public @Nullable Object next() throws IOException {
    RowBuilder row;
    do {
      row = nextRecord();
    } while (row != null && leftOut.getAsBoolean());
    return row == null ? null : row.build();
  }

  private @Nullable RowBuilder nextRecord() throws IOException {
    try {
      while (blocks.records == 0) {
        if (!block.isEnd()) {
          throw AvroBlocks.damaged();
        }
        if (!blocks.next()) {
          return null;
        }
        block = DecoderFactory.get().binaryDecoder(blocks.bytes, block);
      }
      blocks.records--;
      count++;
      return values.read(block, blocks.bytes.length);
    } catch (EOFException | AvroRuntimeException | IndexOutOfBoundsException e) {
      throw new IOException("the Avro file is damaged", e);
    }
  }

  /**
   * Only the blocks before a range could say how many rows they have, so it is read from the start.
   */
  @Override
  public long rowIndex() {
    if (file.start > 0) {
      throw new IllegalStateException("The rows of a chunk of an Avro file have no numbers.");
    }
    return count - 1;
  }

  @Override
  public void leaveOut(LongPredicate indexes) {
    leftOut = () -> indexes.test(rowIndex());
  }

  @Override
  public String position() {
    return file.position(count);
  }
}
