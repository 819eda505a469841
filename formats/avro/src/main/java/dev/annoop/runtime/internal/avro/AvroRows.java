package dev.annoop.runtime.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.row.ColumnMatch;
import dev.annoop.runtime.internal.row.OldCalendar;
import dev.annoop.runtime.internal.row.OrderedWriter;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.table.BinaryRows;
import dev.annoop.runtime.internal.table.RowSink;
import dev.annoop.runtime.internal.table.RowSource;
import dev.annoop.runtime.internal.table.StoredFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.file.SeekableInput;
import org.jspecify.annotations.Nullable;

/** Rows in Avro's container files. */
public final class AvroRows implements BinaryRows {
  /** Two of the usual blocks. */
  private static final int GRAIN = 128 * 1024;

  @Override
  public int grain() {
    return GRAIN;
  }

  @Override
  public RowSource read(StoredFile file, Shape row) throws IOException {
    AvroValues values = new AvroValues();
    DataFileReader<@Nullable Object[]> reader;
    try {
      reader = new DataFileReader<>(new Stored(file), values);
    } catch (EOFException | AvroRuntimeException e) {
      throw damaged(e);
    }
    values.start(row, new OldCalendar(reader::getMetaString));
    if (file.start > 0) {
      // Not from inside the header, whose metadata may hold the mark too.
      reader.sync(Math.max(file.start, reader.previousSync() - DataFileConstants.SYNC_SIZE));
    }
    Schema schema = reader.getSchema();
    List<String> columns =
        schema.getType() == Schema.Type.RECORD
            ? schema.getFields().stream().map(Schema.Field::name).collect(toList())
            : Collections.emptyList();
    BitSet present = ColumnMatch.taken(new ColumnMatch(row, columns).fields);
    return new RowSource() {
      private long count;

      @Override
      public @Nullable Object @Nullable [] next() throws IOException {
        try {
          if (reader.pastSync(file.end)) {
            return null;
          }
          // The library takes a block that is cut short for the end of the file.
          if (!reader.hasNext()) {
            throw new EOFException();
          }
          count++;
          return reader.next(null);
        } catch (EOFException | AvroRuntimeException e) {
          throw damaged(e);
        }
      }

      @Override
      public boolean lacks(int field) {
        return !present.get(field);
      }

      @Override
      public String position() {
        return file.position(count);
      }
    };
  }

  private static IOException damaged(Exception cause) {
    return cause instanceof EOFException
        ? new IOException("the Avro file is cut short")
        : new IOException("the Avro file is damaged, or has a codec that is not installed", cause);
  }

  @Override
  public void checkCodec(String name) throws Refusal {
    codec(name);
  }

  private static CodecFactory codec(String name) throws Refusal {
    switch (name) {
      case "none":
        return CodecFactory.nullCodec();
      case "snappy":
        return CodecFactory.snappyCodec();
      case "zstandard":
        return CodecFactory.zstandardCodec(CodecFactory.DEFAULT_ZSTANDARD_LEVEL, true);
      case "bzip2":
        return CodecFactory.bzip2Codec();
      case "gzip":
      case "default":
      case "deflate":
        return CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL);
      default:
        throw new Refusal(
            "Avro has no codec " + name + ". Use snappy, zstd, deflate, bzip2 or none.");
    }
  }

  @Override
  public RowSink write(OutputStream out, Shape row, @Nullable String codec, Heap heap)
      throws IOException {
    Schema schema = new AvroSchemas().of(row);
    DataFileWriter<Object> writer =
        new DataFileWriter<>(new AvroEncoding(row))
            .setCodec(codec(codec == null ? "snappy" : codec));
    return new RowSink() {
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
   * Not random, so that the same rows give the same bytes; yet not that of another file, which a
   * row may hold.
   */
  private static byte[] mark(Schema schema, Shape row, @Nullable Object first) {
    OrderedWriter seed = new OrderedWriter();
    seed.set(row, first);
    byte[] name = schema.toString().getBytes(UTF_8);
    seed.write(name, 0, name.length);
    UUID hash = UUID.nameUUIDFromBytes(Arrays.copyOf(seed.array, seed.length));
    return ByteBuffer.allocate(DataFileConstants.SYNC_SIZE)
        .putLong(hash.getMostSignificantBits())
        .putLong(hash.getLeastSignificantBits())
        .array();
  }

  private static final class Stored implements SeekableInput {
    private final StoredFile file;

    Stored(StoredFile file) {
      this.file = file;
    }

    @Override
    public void seek(long position) throws IOException {
      file.in.seek(position);
    }

    @Override
    public long tell() throws IOException {
      return file.in.getPos();
    }

    @Override
    public long length() {
      return file.length;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return file.in.read(buffer, offset, length);
    }

    /** The task closes the file. */
    @Override
    public void close() {}
  }
}
