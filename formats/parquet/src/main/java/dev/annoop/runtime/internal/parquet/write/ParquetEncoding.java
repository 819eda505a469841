package dev.annoop.runtime.internal.parquet.write;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.annoop.runtime.internal.parquet.page.ChunkWriter;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.format.TableColumn;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Numbers;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** The schema of a row, and the writer of each of its columns. */
final class ParquetEncoding {
  private interface Encoding {
    void write(Object value) throws IOException;
  }

  private interface LeafEncoding {
    void write(Leaf leaf, Object value) throws IOException;
  }

  /** A column of the schema, at any depth. */
  private abstract static class Column extends FieldWriter {
    final Type type;

    Column(Type type) {
      this.type = type;
    }

    /** Only a table can require a column whose field may be null. */
    final void checkOptional() throws FatalException {
      if (type.isRepetition(Type.Repetition.REQUIRED)) {
        throw FatalException.of(
            "The table's column %s is required, and a row has null there.", type.getName());
      }
    }
  }

  /** A column that holds values. Each goes with the levels that say where in its row it stands. */
  private final class Leaf extends Column {
    private final LeafEncoding encoding;
    private final boolean narrow;

    /** The bytes of a decimal, or else 0. */
    private final int width;

    /** The greatest digits of a decimal that are stored with no BigDecimal between, or else -1. */
    private final long mostDigits;

    @SuppressWarnings("NullAway.Init") // Each row group sets it.
    private ChunkWriter out;

    Leaf(Type type, LeafEncoding encoding) {
      super(type);
      this.encoding = encoding;
      this.narrow =
          EnumSet.of(INT32, PrimitiveTypeName.FLOAT)
              .contains(type.asPrimitiveType().getPrimitiveTypeName());
      this.width = type.asPrimitiveType().getTypeLength();
      this.mostDigits = mostDigits(type.asPrimitiveType());
      leaves.add(this);
    }

    @Override
    public void write(@Nullable Object value) throws IOException {
      if (value == null) {
        checkOptional();
        out.addNull(repetition);
      } else if (value instanceof String) {
        out.addText(repetition, (String) value);
      } else {
        encoding.write(this, value);
      }
    }

    @Override
    public void writeUtf8(byte[] bytes, int from, int length) throws IOException {
      out.addBytes(repetition, bytes, from, length);
    }

    /** A table's column may hold fewer digits than the field that they were read for. */
    @Override
    public void writeDecimal(long digits, int scale) throws IOException {
      if (digits > mostDigits || digits < -mostDigits) {
        super.writeDecimal(digits, scale);
      } else if (width == 0) {
        writeLong(digits);
      } else {
        writeDigits(digits);
      }
    }

    void writeDigits(long digits) throws IOException {
      out.addFixed(repetition, digits << (Long.SIZE - Byte.SIZE * width), width);
    }

    void writeBytes(byte[] value) throws IOException {
      out.addBytes(repetition, value, 0, value.length);
    }

    @Override
    public void writeLong(long value) throws IOException {
      out.addFixed(repetition, Long.reverseBytes(value), narrow ? Integer.BYTES : Long.BYTES);
    }

    @Override
    public void writeDouble(double value) throws IOException {
      writeLong(Double.doubleToLongBits(value));
    }

    @Override
    public void writeFloat(float value) throws IOException {
      writeLong(Float.floatToIntBits(value));
    }

    @Override
    public void writeBoolean(boolean value) throws IOException {
      out.addBoolean(repetition, value);
    }
  }

  /** A row, a list or a map. One that is null or empty leaves only a level in each leaf below. */
  private final class Group extends Column {
    private final Kind kind;
    private final Encoding content;
    private final List<Leaf> below;
    private final int levelOfNull;
    private final int levelOfEmpty;

    Group(
        Type type, Kind kind, Encoding content, int firstLeaf, int levelOfNull, int levelOfEmpty) {
      super(type);
      this.kind = kind;
      this.content = content;
      this.below = new ArrayList<>(leaves.subList(firstLeaf, leaves.size()));
      this.levelOfNull = levelOfNull;
      this.levelOfEmpty = levelOfEmpty;
    }

    @Override
    public void write(@Nullable Object value) throws IOException {
      if (value != null && !isEmpty(value)) {
        content.write(value);
        return;
      }
      if (value == null) {
        checkOptional();
      }
      for (Leaf leaf : below) {
        leaf.out.addLevels(repetition, value == null ? levelOfNull : levelOfEmpty);
      }
    }

    private boolean isEmpty(Object value) {
      return kind == Kind.LIST
          ? ((List<?>) value).isEmpty()
          : kind == Kind.MAP && ((Map<?, ?>) value).isEmpty();
    }
  }

  final MessageType schema;
  private final DataType row;
  private final FieldWriter[] columns;

  /** In the order of the schema's columns. */
  private final List<Leaf> leaves = new ArrayList<>();

  /**
   * The repetition level of the next value: 0 to start a row, or the depth of the list that goes
   * on.
   */
  private int repetition;

  /**
   * @param stored null unless the columns are a table's
   */
  ParquetEncoding(DataType row, @Nullable List<TableColumn> stored) {
    List<Type> types = new ArrayList<>();
    this.row = row;
    this.columns = bind(row, stored, types, 0, 0);
    this.schema =
        new MessageType(row.javaClass.isArray() ? "Row" : row.javaClass.getSimpleName(), types);
  }

  /** Sends each of the schema's columns to its pages in a new row group. */
  void startGroup(List<ChunkWriter> group) {
    for (int i = 0; i < leaves.size(); i++) {
      leaves.get(i).out = group.get(i);
    }
  }

  void write(Object value) throws IOException {
    row.write(value, columns);
  }

  /**
   * Adds the type of each of the row's columns to the list. The levels are those of the row itself.
   */
  private FieldWriter[] bind(
      DataType type, @Nullable List<TableColumn> stored, List<Type> types, int defined, int depth) {
    return type.bind(
        field -> {
          Column column =
              column(
                  field.name,
                  field.type,
                  stored == null ? null : stored.get(field.index),
                  defined,
                  depth);
          types.add(column.type);
          return column;
        });
  }

  /**
   * Makes the writer of a column at any depth.
   *
   * @param stored null unless it is a table's
   * @param absent the definition level of a null in this column
   * @param depth how many lists and maps lie around it
   */
  private Column column(
      String name, DataType type, @Nullable TableColumn stored, int absent, int depth) {
    if (!type.kind.isNested()) {
      return stored == null ? leaf(ParquetTypes.of(name, type), type) : leaf(stored, type);
    }
    boolean required = stored != null && stored.required;
    int empty = required ? absent : absent + 1;
    List<Type> types = new ArrayList<>();
    int firstLeaf = leaves.size();
    List<TableColumn> parts = stored == null ? null : stored.parts;
    Encoding content;
    LogicalTypeAnnotation logical = null;
    if (type.kind == Kind.ROW) {
      FieldWriter[] writers = bind(type, parts, types, empty, depth);
      content = value -> type.write(value, writers);
    } else if (type.kind == Kind.LIST) {
      content = list(type, parts, types, empty + 1, depth + 1);
      logical = LogicalTypeAnnotation.listType();
    } else {
      content = map(type, parts, types, empty + 1, depth + 1);
      logical = LogicalTypeAnnotation.mapType();
    }
    GroupType group =
        Types.buildGroup(required ? Type.Repetition.REQUIRED : Type.Repetition.OPTIONAL)
            .as(logical)
            .addFields(types.toArray(new Type[0]))
            .named(stored == null ? name : stored.field.name());
    return new Group(
        stored == null ? group : group.withId(stored.id),
        type.kind,
        content,
        firstLeaf,
        absent,
        empty);
  }

  /** Adds the type of the repeated group to the list. The levels are those of an element. */
  private Encoding list(
      DataType type, @Nullable List<TableColumn> parts, List<Type> types, int defined, int depth) {
    Column element =
        column("element", type.element(), parts == null ? null : parts.get(0), defined, depth);
    types.add(new GroupType(Type.Repetition.REPEATED, "list", element.type));
    return value -> repeat((List<?>) value, depth, element::write);
  }

  /** Does the same for a map's entries. */
  private Encoding map(
      DataType type, @Nullable List<TableColumn> parts, List<Type> types, int defined, int depth) {
    Column key =
        parts != null
            ? leaf(parts.get(0), DataType.mapKey())
            : new Leaf(
                Types.required(BINARY).as(LogicalTypeAnnotation.stringType()).named("key"),
                Leaf::write);
    Column element =
        column("value", type.element(), parts == null ? null : parts.get(1), defined, depth);
    types.add(new GroupType(Type.Repetition.REPEATED, "key_value", key.type, element.type));
    Encoding entries =
        entry -> {
          key.write(DataType.keyText(((Map.Entry<?, ?>) entry).getKey()));
          element.write(((Map.Entry<?, ?>) entry).getValue());
        };
    DataType keys =
        parts == null
            ? DataType.mapKey()
            : DataType.ofFields(parts.get(0).field).fields.get(0).type;
    return value -> {
      if (keys.kind != Kind.STRING) {
        checkDistinct(((Map<?, ?>) value).keySet(), keys);
      }
      repeat(((Map<?, ?>) value).entrySet(), depth, entries);
    };
  }

  /** Two texts, such as 1 and 01, may be one key of the type that a table's map has. */
  private static void checkDistinct(Collection<?> texts, DataType keys) throws IOException {
    Set<Object> seen = new TreeSet<>(keys::compare);
    for (Object text : texts) {
      if (!seen.add(Converter.convert(keys, DataType.keyText(text)))) {
        throw FatalException.of(
            "A map has two spellings of the key %s, which the table does not store as text.",
            Escapes.show(text));
      }
    }
  }

  private Column leaf(PrimitiveType stored, DataType type) {
    return new Leaf(stored, scalar(type, stored));
  }

  /** A value is converted if the table's column is of another kind than its field. */
  private Column leaf(TableColumn stored, DataType given) {
    DataType wanted = DataType.ofFields(stored.field).fields.get(0).type;
    Column leaf = leaf(ParquetTypes.of(stored, wanted), wanted);
    if (given.kind == wanted.kind || (given.kind.isIntegral() && wanted.kind.isIntegral())) {
      return leaf;
    }
    return new Column(leaf.type) {
      @Override
      public void write(@Nullable Object value) throws IOException {
        leaf.write(
            value != null && wanted.kind == Kind.STRING
                ? given.text(value)
                : Converter.convert(wanted, value));
      }
    };
  }

  private static long mostDigits(PrimitiveType stored) {
    if (!(stored.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation)
        || stored.getPrimitiveTypeName() == BINARY
        || stored.getTypeLength() > Long.BYTES) {
      return -1;
    }
    return Numbers.powerOfTen(
            ((DecimalLogicalTypeAnnotation) stored.getLogicalTypeAnnotation()).getPrecision())
        - 1;
  }

  private void repeat(Collection<?> entries, int depth, Encoding content) throws IOException {
    int outer = repetition;
    for (Object entry : entries) {
      content.write(entry);
      repetition = depth;
    }
    repetition = outer;
  }

  private LeafEncoding scalar(DataType type, PrimitiveType stored) {
    switch (stored.getPrimitiveTypeName()) {
      case BOOLEAN:
        return (leaf, value) -> leaf.writeBoolean((Boolean) value);
      case INT32:
      case INT64:
        if (type.kind == Kind.DECIMAL) {
          return (leaf, value) -> leaf.writeLong(type.unscaledLong(value));
        }
        return type.kind.isIntegral()
            ? (leaf, value) -> leaf.writeLong(((Number) value).longValue())
            : (leaf, value) -> leaf.writeLong(type.ticks(value));
      case FLOAT:
        return (leaf, value) -> leaf.writeFloat((Float) value);
      case DOUBLE:
        return (leaf, value) -> leaf.writeDouble((Double) value);
      case FIXED_LEN_BYTE_ARRAY:
        int width = stored.getTypeLength();
        if (type.kind != Kind.DECIMAL) {
          return (leaf, value) -> leaf.writeBytes(fixed(value, stored));
        }
        return width <= Long.BYTES
            ? (leaf, value) -> leaf.writeDigits(type.unscaledLong(value))
            : (leaf, value) -> leaf.writeBytes(padded(type.unscaled(value).toByteArray(), width));
      default:
        return type.kind == Kind.BYTES
            ? (leaf, value) -> leaf.writeBytes((byte[]) value)
            : (leaf, value) -> leaf.write(type.text(value));
    }
  }

  private static byte[] fixed(Object value, PrimitiveType stored) throws FatalException {
    if (value instanceof UUID) {
      UUID id = (UUID) value;
      return ByteBuffer.allocate(stored.getTypeLength())
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits())
          .array();
    }
    byte[] bytes = (byte[]) value;
    if (bytes.length != stored.getTypeLength()) {
      throw FatalException.of(
          "The table's column %s takes %d bytes, and a row has %d.",
          stored.getName(), stored.getTypeLength(), bytes.length);
    }
    return bytes;
  }

  private static byte[] padded(byte[] digits, int width) {
    byte[] padded = new byte[width];
    Arrays.fill(padded, (byte) (digits[0] < 0 ? -1 : 0));
    System.arraycopy(digits, 0, padded, width - digits.length, digits.length);
    return padded;
  }
}
