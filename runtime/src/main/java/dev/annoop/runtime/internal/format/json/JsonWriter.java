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
      this.inner =
          type.kind == Kind.ROW
              ? type.bind(
                  field ->
                      field.type.column.rest() ? new Rest(type) : new Value(field.type, field.name))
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
      } else if (type.column.json()) {
        JsonText.write((String) value, json);
      } else if (type.kind == Kind.BOOLEAN) {
        json.writeBoolean((Boolean) value);
      } else if (type.epochDigits >= 0) {
        json.writeNumber(type.text(value));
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
      Kind kind = field.type.epochDigits >= 0 ? Kind.LONG : field.type.kind;
      if (field.type.column.json() || field.type.column.rest()) {
        continue;
      }
      types.put(
          field.name,
          kind == Kind.LIST
              ? "an array"
              : kind.isNested()
                  ? "an object"
                  : kind == Kind.BOOLEAN
                      ? "true or false"
                      : kind.isIntegral()
                              || kind == Kind.DECIMAL
                              || kind == Kind.FLOAT
                              || kind == Kind.DOUBLE
                          ? "a number"
                          : "text");
    }
    return types;
  }

  /** The same for the values of one line. */
  public static Map<String, String> typesIn(String line) throws IOException {
    Map<String, String> types = new LinkedHashMap<>();
    try (JsonParser json = new JsonFactory().createParser(line)) {
      json.nextToken();
      for (String key; (key = json.nextFieldName()) != null; json.skipChildren()) {
        JsonToken token = json.nextToken();
        if (token == JsonToken.VALUE_NULL || json.getText().matches("NaN|-?Infinity")) {
          types.put(key, SchemaConflicts.ANY);
        } else {
          types.put(
              key,
              token == JsonToken.START_ARRAY
                  ? "an array"
                  : token == JsonToken.START_OBJECT
                      ? "an object"
                      : token.isBoolean()
                          ? "true or false"
                          : token.isNumeric() ? "a number" : "text");
        }
      }
    } catch (JsonProcessingException e) {
      // The keys so far still count.
    }
    return types;
  }
}
