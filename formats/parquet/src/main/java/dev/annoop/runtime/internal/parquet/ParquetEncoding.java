package dev.annoop.runtime.internal.parquet;

import dev.annoop.runtime.internal.row.FieldText;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Numbers;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.row.Times;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Hands rows to Parquet as {@link ParquetSchemas} describes them. */
final class ParquetEncoding extends WriteSupport<Object> {
  private final Shape row;

  @SuppressWarnings("NullAway.Init") // Parquet sets it before the first row.
  private RecordConsumer out;

  ParquetEncoding(Shape row) {
    this.row = row;
  }

  @Override
  @SuppressWarnings("deprecation") // Still abstract.
  public WriteContext init(Configuration conf) {
    return context();
  }

  @Override
  public WriteContext init(ParquetConfiguration conf) {
    return context();
  }

  private WriteContext context() {
    // Tells Hive that old dates are not in the Julian calendar.
    return new WriteContext(
        ParquetSchemas.of(row), Collections.singletonMap("writer.date.proleptic", "true"));
  }

  @Override
  public void prepareForWrite(RecordConsumer consumer) {
    out = consumer;
  }

  @Override
  public void write(Object value) {
    out.startMessage();
    fields(row, value);
    out.endMessage();
  }

  private void fields(Shape shape, Object value) {
    for (int i = 0; i < shape.columns.size(); i++) {
      field(shape.columns.get(i).name, i, shape.columns.get(i).shape, shape.get(value, i));
    }
  }

  private void field(String name, int index, Shape shape, @Nullable Object value) {
    if (value == null) {
      return;
    }
    out.startField(name, index);
    if (shape.kind.isNested()) {
      out.startGroup();
      group(shape, value);
      out.endGroup();
    } else {
      scalar(shape, value);
    }
    out.endField(name, index);
  }

  private void group(Shape shape, Object value) {
    if (shape.kind == Kind.ROW) {
      fields(shape, value);
    } else if (shape.kind == Kind.LIST) {
      repeat(
          ParquetSchemas.LIST,
          (List<?>) value,
          element -> field(ParquetSchemas.ELEMENT, 0, shape.element(), element));
    } else {
      Shape text = Shape.of(String.class).get();
      repeat(
          ParquetSchemas.ENTRY,
          ((Map<?, ?>) value).entrySet(),
          entry -> {
            field(ParquetSchemas.KEY, 0, text, FieldText.mapKey(entry.getKey()));
            field(ParquetSchemas.VALUE, 1, shape.element(), entry.getValue());
          });
    }
  }

  private <T> void repeat(String name, Collection<T> entries, Consumer<T> content) {
    if (!entries.isEmpty()) {
      out.startField(name, 0);
      for (T entry : entries) {
        out.startGroup();
        content.accept(entry);
        out.endGroup();
      }
      out.endField(name, 0);
    }
  }

  private void scalar(Shape shape, Object value) {
    switch (ParquetSchemas.physical(shape)) {
      case BOOLEAN:
        out.addBoolean((Boolean) value);
        break;
      case INT32:
        out.addInteger((int) whole(shape, value));
        break;
      case INT64:
        out.addLong(whole(shape, value));
        break;
      case FLOAT:
        out.addFloat((Float) value);
        break;
      case DOUBLE:
        out.addDouble((Double) value);
        break;
      case FIXED_LEN_BYTE_ARRAY:
        byte[] digits = Numbers.unscaled(shape, value).toByteArray();
        byte[] padded = new byte[ParquetSchemas.decimalBytes(shape)];
        Arrays.fill(padded, (byte) (digits[0] < 0 ? -1 : 0));
        System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
        out.addBinary(Binary.fromConstantByteArray(padded));
        break;
      default:
        // The user may change an array afterwards, and Parquet keeps some values.
        out.addBinary(
            shape.kind == Kind.BYTES
                ? Binary.fromReusedByteArray((byte[]) value)
                : Binary.fromString(FieldText.of(shape, value)));
    }
  }

  private static long whole(Shape shape, Object value) {
    return shape.kind.isWhole() ? ((Number) value).longValue() : Times.ticks(shape, value);
  }
}
