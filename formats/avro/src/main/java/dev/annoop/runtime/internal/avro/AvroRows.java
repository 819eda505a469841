package dev.annoop.runtime.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.format.OrderedEncoder;
import dev.annoop.runtime.internal.format.RowBuilder;
import dev.annoop.runtime.internal.format.RowReader;
import dev.annoop.runtime.internal.format.RowSource;
import dev.annoop.runtime.internal.format.RowWriter;
import dev.annoop.runtime.internal.format.StoredFile;
import dev.annoop.runtime.internal.format.WritersCalendar;
import dev.annoop.runtime.internal.model.Heap;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.model.RowSpec;
import dev.annoop.runtime.internal.source.Piece;
import dev.annoop.runtime.internal.source.PieceBytes;
import dev.annoop.runtime.rows.RowField;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Rows in Avro's container files. */
public final class AvroRows implements FileFormat {
  /** Two of the usual blocks. */
  private static final int GRANULARITY = 128 * 1024;

  @Override
  public int granularity() {
    return GRANULARITY;
  }

  @Override
  public RowFormat name() {
    return RowFormat.AVRO;
  }

  @Override
  public Opener opener(RowSource source, RowBuilder rows, PieceBytes bytes, Heap heap) {
    return StoredFile.opener(bytes, heap, file -> read(file, rows));
  }

  @Override
  public Mergeable mergeable(StoredFile file) throws IOException {
    return new AvroMerge(file);
  }

  private static Schema schemaOf(AvroBlocks blocks) throws IOException {
    try {
      return new Schema.Parser()
          .setValidate(false)
          .setValidateDefaults(false)
          .parse(String.valueOf(blocks.metadata(DataFileConstants.SCHEMA)));
    } catch (AvroRuntimeException e) {
      throw new IOException("the Avro file's schema is damaged", e);
    }
  }

  @Override
  public List<RowField> columns(RowSource source, Piece file, PieceBytes bytes) throws IOException {
    Schema schema = schemaOf(new AvroBlocks(StoredFile.open(file, bytes, Heap.ofThisProcess())));
    AvroValues.checkRecords(schema);
    return new AvroColumns().of(schema);
  }

  @Override
  public Optional<String> clash(Piece file, PieceBytes bytes, RowSpec spec, DataType row)
      throws IOException {
    return FileFormat.clash(
        types(schemaOf(new AvroBlocks(StoredFile.open(file, bytes, Heap.ofThisProcess())))),
        types(new AvroEncoding(row).schema()));
  }

  private static Map<String, String> types(Schema record) {
    Map<String, String> types = new LinkedHashMap<>();
    if (record.getType() == Schema.Type.RECORD) {
      record.getFields().forEach(field -> types.put(field.name(), meaning(field.schema())));
    }
    return types;
  }

  /**
   * A name for a type that is the same for all of its spellings. It does not look into a record.
   */
  private static String meaning(Schema type) {
    String logical = type.getProp("logicalType");
    if (type.isUnion()) {
      return type.getTypes().stream()
          .filter(branch -> branch.getType() != Schema.Type.NULL)
          .map(AvroRows::meaning)
          .collect(joining(" or "));
    }
    if (type.getType() == Schema.Type.ARRAY || type.getType() == Schema.Type.MAP) {
      return type.getType().getName()
          + " of "
          + meaning(
              type.getType() == Schema.Type.MAP ? type.getValueType() : type.getElementType());
    }
    return "decimal".equals(logical)
        ? "decimal(" + type.getObjectProp("precision") + "," + type.getObjectProp("scale") + ")"
        : type.getType() == Schema.Type.ENUM || type.getType() == Schema.Type.STRING
            ? "string"
            : logical == null
                ? type.getType().getName()
                : logical.replaceFirst("-(millis|micros|nanos)", "");
  }

  private RowReader read(StoredFile file, RowBuilder row) throws IOException {
    AvroBlocks blocks = new AvroBlocks(file);
    Schema schema = schemaOf(blocks);
    AvroValues values = new AvroValues(schema, row, new WritersCalendar(blocks::metadata));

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
  public RowWriter writer(
      OutputStream out, RowSpec spec, DataType row, @Nullable String codec, Heap heap)
      throws IOException {
    AvroEncoding encoding = new AvroEncoding(row);
    Schema schema = encoding.schema();
    DataFileWriter<Object> writer =
        new DataFileWriter<>(encoding)
            .setCodec(codec(codec == null ? "snappy" : codec))
            // Without these, Hive would take the Julian calendar and its own zone.
            .setMeta("writer.proleptic", "true")
            .setMeta("writer.time.zone", "UTC");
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
   * Not random, so that the same rows give the same bytes; yet not that of another file, which a
   * row may hold.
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
