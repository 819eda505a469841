package dev.annoop.runtime.internal.format.json;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.annoop.runtime.internal.spi.format.JsonText;
import dev.annoop.runtime.internal.spi.format.SchemaConflicts;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one JSON object a line. */
public final class JsonWriter implements RowWriter {
  private final JsonGenerator json;
  private final Value row;

  public JsonWriter(OutputStream out, DataType row) throws IOException {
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
      if (type.kind == Kind.ROW) {
        inner =
            type.bind(
                field ->
                    field.type.column.rest() ? new Rest(type) : new Value(field.type, field.name));
      } else {
        inner =
            type.kind.isNested()
                ? new FieldWriter[] {new Value(type.element(), null)}
                : new FieldWriter[0];
      }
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
      } else if (type.column.json()) {
        JsonText.write((String) value, json);
      } else if (type.kind == Kind.BOOLEAN) {
        json.writeBoolean((Boolean) value);
      } else if (type.epochDigits >= 0
          || type.kind == Kind.DECIMAL
          || (value instanceof Number && Double.isFinite(((Number) value).doubleValue()))) {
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

  private final class Rest extends FieldWriter {
    private final Set<String> taken;

    Rest(DataType row) {
      taken =
          row.fields.stream()
              .filter(field -> !field.type.column.rest())
              .map(field -> field.name)
              .collect(toSet());
    }

    @Override
    public void write(@Nullable Object value) throws IOException {
      if (value != null) {
        JsonText.spread((String) value, json, taken::contains);
      }
    }
  }

  /** By key, the kind of JSON value that a row's fields are written as. */
  public static Map<String, String> typesOf(DataType row) {
    Map<String, String> types = new LinkedHashMap<>();
    for (DataType.Field field : row.fields) {
      if (!field.type.column.json() && !field.type.column.rest()) {
        types.put(field.name, typeName(firstToken(field.type)));
      }
    }
    return types;
  }

  private static JsonToken firstToken(DataType type) {
    if (type.kind.isNumber() || type.epochDigits >= 0) {
      return JsonToken.VALUE_NUMBER_INT;
    }
    if (type.kind.isNested()) {
      return type.kind == Kind.LIST ? JsonToken.START_ARRAY : JsonToken.START_OBJECT;
    }
    return type.kind == Kind.BOOLEAN ? JsonToken.VALUE_TRUE : JsonToken.VALUE_STRING;
  }

  static String typeName(JsonToken first) {
    if (first.isStructStart()) {
      return first == JsonToken.START_ARRAY ? "an array" : "an object";
    }
    if (first.isBoolean()) {
      return "true or false";
    }
    return first.isNumeric() ? "a number" : "text";
  }

  /** The same for the values of one line. */
  public static Map<String, String> typesIn(String line) throws IOException {
    Map<String, String> types = new LinkedHashMap<>();
    try (JsonParser json = new JsonFactory().createParser(line)) {
      json.nextToken();
      for (String key; (key = json.nextFieldName()) != null; json.skipChildren()) {
        JsonToken token = json.nextToken();
        boolean unknown = token == JsonToken.VALUE_NULL || json.getText().matches("NaN|-?Infinity");
        types.put(key, unknown ? SchemaConflicts.ANY : typeName(token));
      }
    } catch (JsonProcessingException e) {
      // The keys so far still count.
    }
    return types;
  }
}
