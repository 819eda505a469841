package dev.annoop.runtime.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.BlockWriting;
import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.jspecify.annotations.Nullable;

/** Writes rows through the library's container writer. */
final class AvroWriting extends BlockWriting {
  AvroWriting() {
    super("Avro", "snappy", "zstd", "deflate", "bzip2");
  }

  private static CodecFactory codec(String name) {
    return name.equals("zstd")
        ? CodecFactory.zstandardCodec(CodecFactory.DEFAULT_ZSTANDARD_LEVEL, true)
        : CodecFactory.fromString(name.replace("none", DataFileConstants.NULL_CODEC));
  }

  @Override
  protected RowWriter writer(OutputStream out, DataType row, String codec, Heap heap) {
    AvroEncoding encoding = new AvroEncoding(row);
    Schema schema = encoding.schema();
    DataFileWriter<Object> writer =
        new DataFileWriter<>(encoding)
            .setCodec(codec(codec))
            // Without these, Hive would take the Julian calendar and its own zone.
            .setMeta("writer.proleptic", "true")
            .setMeta("writer.time.zone", "UTC");
    if (row.holds(Kind.DATE) || row.holds(Kind.INSTANT)) {
      writer.setMeta(WritersCalendar.SPARKS_VERSION, WritersCalendar.GREGORIAN_SPARK);
    }
    return new RowWriter() {
      private boolean started;

      private void start(@Nullable Object first) throws IOException {
        if (!started) {
          started = true;
          writer.create(schema, out, mark(schema, row, first));
        }
      }

      @Override
      public void write(Object value) throws IOException {
        start(value);
        writer.append(value);
      }

      @Override
      public void close() throws IOException {
        start(null);
        writer.close();
      }
    };
  }

  /**
   * The sync mark is a hash, so that the same rows give the same bytes. It depends on the first
   * row, so that it differs from the mark of another file that a row may hold.
   */
  private static byte[] mark(Schema schema, DataType row, @Nullable Object first) {
    OrderedEncoder seed = new OrderedEncoder();
    seed.set(row, first);
    byte[] name = schema.toString().getBytes(UTF_8);
    seed.write(name, 0, name.length);
    UUID hash = UUID.nameUUIDFromBytes(Arrays.copyOf(seed.array, seed.length));
    return ByteBuffer.allocate(DataFileConstants.SYNC_SIZE)
        .putLong(hash.getMostSignificantBits())
        .putLong(hash.getLeastSignificantBits())
        .array();
  }
}
