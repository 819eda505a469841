package dev.annoop.runtime.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one JSON object a line. */
final class JsonWriter implements RowWriter {
  private final JsonGenerator json;
  private final Value row;

  JsonWriter(OutputStream out, DataType row) throws IOException {
    this.json = new JsonFactory().setRootValueSeparator(null).createGenerator(out);
    this.row = new Value(row, null);
  }

  @Override
  public void write(Object value) throws IOException {
    row.write(value);
    json.writeRaw('\n');
  }

  /** Writes the values of one type, each after its key if it has one. */
  private final class Value extends FieldWriter {
    private final DataType type;
    private final @Nullable SerializedString key;
    private final FieldWriter[] inner;

    Value(DataType type, @Nullable String key) {
      this.type = type;
      this.key = key == null ? null : new SerializedString(key);
      this.inner =
          type.kind == Kind.ROW
              ? type.bind(field -> new Value(field.type, field.name))
              : type.kind.isNested()
                  ? new FieldWriter[] {new Value(type.element(), null)}
                  : new FieldWriter[0];
    }

    private void writeKey() throws IOException {
      if (key != null) {
        json.writeFieldName(key);
      }
    }

    @Override
    public void writeLong(long value) throws IOException {
      writeKey();
      json.writeNumber(value);
    }

    @Override
    public void write(@Nullable Object value) throws IOException {
      writeKey();
      if (value == null) {
        json.writeNull();
      } else if (type.kind == Kind.ROW) {
        json.writeStartObject();
        type.write(value, inner);
        json.writeEndObject();
      } else if (type.kind == Kind.LIST) {
        json.writeStartArray();
        for (Object element : (List<?>) value) {
          inner[0].write(element);
        }
        json.writeEndArray();
      } else if (type.kind == Kind.MAP) {
        json.writeStartObject();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          json.writeFieldName(DataType.keyText(entry.getKey()));
          inner[0].write(entry.getValue());
        }
        json.writeEndObject();
      } else if (type.kind == Kind.BOOLEAN) {
        json.writeBoolean((Boolean) value);
      } else if (value instanceof Number
          && (type.kind == Kind.DECIMAL || Double.isFinite(((Number) value).doubleValue()))) {
        json.writeNumber(type.text(value));
      } else {
        json.writeString(type.text(value));
      }
    }
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
