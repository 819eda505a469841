package dev.annoop.runtime.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.Fit;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import dev.annoop.runtime.rows.RowField;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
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
  public Splitting splitting() {
    return Splitting.within(GRANULARITY);
  }

  @Override
  public RowFormat name() {
    return RowFormat.AVRO;
  }

  @Override
  public Opener opener(RowSpec spec, RowBuilder rows, PieceBytes bytes, Heap heap) {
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
  public List<RowField> columns(RowSpec spec, Piece file, PieceBytes bytes) throws IOException {
    Schema schema = schemaOf(new AvroBlocks(StoredFile.open(file, bytes, Heap.ofThisProcess())));
    AvroValues.checkRecords(schema);
    return new AvroColumns().of(schema);
  }

  @Override
  public Fit fit(Piece file, PieceBytes bytes, RowSpec spec, DataType row) throws IOException {
    return new Fit(
        types(schemaOf(new AvroBlocks(StoredFile.open(file, bytes, Heap.ofThisProcess())))),
        types(new AvroEncoding(row).schema()));
  }

  private static Map<String, String> types(Schema record) {
    Map<String, String> types = new LinkedHashMap<>();
    if (record.getType() == Schema.Type.RECORD) {
      addFields("", record, new HashSet<>(), types);
    }
    return types;
  }

  /** Each field has an entry of its own, since an inner record may gain fields. */
  private static void addFields(
      String prefix, Schema record, Set<String> enclosing, Map<String, String> types) {
    if (enclosing.add(record.getFullName())) {
      for (Schema.Field field : record.getFields()) {
        String name = prefix + field.name();
        types.put(
            name, meaning(field.schema(), inner -> addFields(name + ".", inner, enclosing, types)));
      }
      enclosing.remove(record.getFullName());
    }
  }

  /** A name for a type that is the same for all of its spellings. */
  private static String meaning(Schema type, Consumer<Schema> innerRecords) {
    switch (type.getType()) {
      case UNION:
        return type.getTypes().stream()
            .filter(branch -> branch.getType() != Schema.Type.NULL)
            .map(branch -> meaning(branch, innerRecords))
            .collect(joining(" or "));
      case ARRAY:
        return "array of " + meaning(type.getElementType(), innerRecords);
      case MAP:
        return "map of " + meaning(type.getValueType(), innerRecords);
      case RECORD:
        innerRecords.accept(type);
        return "record";
      case ENUM:
      case STRING:
        return "string";
      default:
        String logical = type.getProp("logicalType");
        if ("decimal".equals(logical)) {
          return "decimal("
              + type.getObjectProp("precision")
              + ","
              + type.getObjectProp("scale")
              + ")";
        }
        return logical == null
            ? type.getType().getName()
            : logical.replaceFirst("-(millis|micros|nanos)", "");
    }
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
    if (hasDates(row)) {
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

  private static boolean hasDates(DataType type) {
    switch (type.kind) {
      case ROW:
        return type.fields.stream().anyMatch(field -> hasDates(field.type));
      case LIST:
      case MAP:
        return hasDates(type.element());
      default:
        return type.kind == Kind.DATE || type.kind == Kind.INSTANT;
    }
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
