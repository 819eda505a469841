package dev.annoop.runtime.internal.table;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.annoop.runtime.internal.row.FieldText;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Shape;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one JSON object a line. */
public final class JsonSink implements RowSink {
  private final Shape row;
  private final JsonGenerator json;

  public JsonSink(OutputStream out, Shape row) throws IOException {
    this.row = row;
    this.json = new JsonFactory().setRootValueSeparator(null).createGenerator(out);
  }

  @Override
  public void write(Object value) throws IOException {
    write(row, value);
    json.writeRaw('\n');
  }

  private void write(Shape shape, @Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (shape.kind == Kind.ROW) {
      json.writeStartObject();
      for (int i = 0; i < shape.columns.size(); i++) {
        json.writeFieldName(shape.columns.get(i).name);
        write(shape.columns.get(i).shape, shape.get(value, i));
      }
      json.writeEndObject();
    } else if (shape.kind == Kind.LIST) {
      json.writeStartArray();
      for (Object element : (List<?>) value) {
        write(shape.element(), element);
      }
      json.writeEndArray();
    } else if (shape.kind == Kind.MAP) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        json.writeFieldName(FieldText.mapKey(entry.getKey()));
        write(shape.element(), entry.getValue());
      }
      json.writeEndObject();
    } else if (shape.kind.isWhole()) {
      json.writeNumber(((Number) value).longValue());
    } else if (shape.kind == Kind.BOOLEAN) {
      json.writeBoolean((Boolean) value);
    } else if (value instanceof Number
        && (shape.kind == Kind.DECIMAL || Double.isFinite(((Number) value).doubleValue()))) {
      json.writeNumber(FieldText.of(shape, value));
    } else {
      json.writeString(FieldText.of(shape, value));
    }
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
