package dev.annoop.runtime.internal.avro;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FormatReading;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.EOFException;
import java.io.IOException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads the records of Avro's container files, a block at a time. */
final class AvroReading implements FormatReading {
  /** Two of the usual blocks. */
  private static final int GRANULARITY = 128 * 1024;

  @Override
  public Splitting splitting() {
    return Splitting.within(GRANULARITY);
  }

  @Override
  public Opener opener(RowSpec spec, RowBuilder rows, PieceBytes bytes, Heap heap) {
    return StoredFile.opener(bytes, heap, file -> read(file, rows));
  }

  private static RowReader read(StoredFile file, RowBuilder row) throws IOException {
    AvroBlocks blocks = new AvroBlocks(file);
    Schema schema = blocks.schema();
    AvroValues values = new AvroValues(schema, row, new WritersCalendar(blocks.metadata::get));

    return new RowReader() {
      private long count;
      private BinaryDecoder block = DecoderFactory.get().binaryDecoder(new byte[0], null);

      @Override
      public @Nullable Object next() throws IOException {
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

      @Override
      public String position() {
        return file.position(count);
      }
    };
  }
}
