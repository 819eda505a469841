package dev.annoop.runtime.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.row.FieldText;
import dev.annoop.runtime.internal.row.Numbers;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.row.Times;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Encodes rows as {@link AvroSchemas} describes them. */
final class AvroEncoding implements DatumWriter<Object> {
  private final Shape row;

  AvroEncoding(Shape row) {
    this.row = row;
  }

  @Override
  public void setSchema(Schema schema) {}

  @Override
  public void write(Object value, Encoder out) throws IOException {
    present(row, value, out);
  }

  private static void field(Shape shape, @Nullable Object value, Encoder out) throws IOException {
    if (shape.nullable) {
      out.writeIndex(value == null ? 0 : 1);
    }
    if (value != null) {
      present(shape, value, out);
    }
  }

  private static void present(Shape shape, Object value, Encoder out) throws IOException {
    switch (shape.kind) {
      case BOOLEAN:
        out.writeBoolean((Boolean) value);
        break;
      case BYTE:
      case SHORT:
      case INT:
      case LONG:
        // An int and a long have one encoding.
        out.writeLong(((Number) value).longValue());
        break;
      case FLOAT:
        out.writeFloat((Float) value);
        break;
      case DOUBLE:
        out.writeDouble((Double) value);
        break;
      case BYTES:
        out.writeBytes((byte[]) value);
        break;
      case DECIMAL:
        out.writeBytes(
            shape.isDecimalAsText()
                ? FieldText.of(shape, value).getBytes(UTF_8)
                : Numbers.unscaled(shape, value).toByteArray());
        break;
      case DATE:
      case TIME:
      case DATE_TIME:
      case INSTANT:
        out.writeLong(Times.ticks(shape, value));
        break;
      case LIST:
        out.writeArrayStart();
        out.setItemCount(((List<?>) value).size());
        for (Object element : (List<?>) value) {
          out.startItem();
          field(shape.element(), element, out);
        }
        out.writeArrayEnd();
        break;
      case MAP:
        out.writeMapStart();
        out.setItemCount(((Map<?, ?>) value).size());
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          out.startItem();
          out.writeString(FieldText.mapKey(entry.getKey()));
          field(shape.element(), entry.getValue(), out);
        }
        out.writeMapEnd();
        break;
      case ROW:
        for (int i = 0; i < shape.columns.size(); i++) {
          field(shape.columns.get(i).shape, shape.get(value, i), out);
        }
        break;
      default:
        out.writeString(FieldText.of(shape, value));
    }
  }
}
