package dev.annoop.runtime.internal.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.text.TextFile;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.format.JsonText;
import dev.annoop.runtime.internal.spi.read.ColumnResolver;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one JSON object to its end, whatever it holds, into the converters of a row. */
final class JsonValues {

  private static final int MOST_NAMES_KEPT = 10_000;

  private final BoundRow top;
  private final TextFile file;
  private final JsonFactory factory;

  private final Map<DataType, BoundRow> bound = new HashMap<>();

  private long rowStart;

  /** Whether other tasks read other chunks of the file, and may have used any inexact key. */
  boolean sharesFile;

  /** A row type, and what this file has shown of its keys. */
  private static final class BoundRow {
    final RowBuilder builder;
    final int restField;

    /** The field that each key has been found to fill, or -1. */
    final Map<String, Integer> fields = new HashMap<>();

    /** The inexact keys that have filled a field. */
    final Set<String> used = new HashSet<>();

    /** The inexact keys that have stood beside the exact one, and so are other columns. */
    final Set<String> distinct = new HashSet<>();

    /** For each inexact key that has stood beside the exact one, whether it is a stated alias. */
    final Map<String, Boolean> isAlias = new HashMap<>();

    /** By field, the keys of the current object. */
    final @Nullable String[] keys;

    BoundRow(RowBuilder builder) {
      this.builder = builder;
      this.restField = builder.row.restField();
      this.keys = new String[builder.converters.length];
    }

    int field(String key) {
      Integer field = fields.get(key);
      if (field == null) {
        field = ColumnResolver.fieldFor(builder.row, key);
        field = field == restField ? -1 : field;
        if (fields.size() < MOST_NAMES_KEPT) {
          fields.put(key, field);
        }
      }
      return field;
    }
  }

  JsonValues(RowBuilder rows, TextFile file) {
    this.top = new BoundRow(rows);
    bound.put(rows.row, top);
    this.file = file;
    factory = JsonText.factory(file.longestRow);
  }

  void startFile() {
    for (BoundRow row : bound.values()) {
      row.used.clear();
      row.distinct.clear();
      row.isAlias.clear();
    }
    sharesFile = false;
  }

  JsonParser parser(InputStream in) throws IOException {
    return factory.createParser(in);
  }

  JsonParser parser(byte[] bytes, int from, int length) throws IOException {
    return factory.createParser(bytes, from, length);
  }

  /** Returns the builder, with its converters set. */
  RowBuilder row(JsonParser json) throws IOException {
    if (json.currentToken() != JsonToken.START_OBJECT) {
      json.skipChildren();
      throw new MalformedRecord("a row must be a JSON object");
    }
    rowStart = json.currentLocation().getByteOffset();
    return object(json, top);
  }

  private RowBuilder object(JsonParser json, BoundRow row) throws IOException {
    List<DataType.Field> fields = row.builder.row.fields;
    row.builder.clear();
    Arrays.fill(row.keys, null);
    JsonText rest = row.restField < 0 ? null : new JsonText();
    // The value of an inexact key belongs to the rest if the exact one follows.
    String[] inexact = rest == null ? null : new String[row.keys.length];
    for (String key; (key = json.nextFieldName()) != null; ) {
      json.nextToken();
      int field = row.field(key);
      String name = field < 0 ? "" : fields.get(field).name;
      String earlier = field < 0 ? null : row.keys[field];
      boolean exact = name.equals(key);
      if (earlier != null && exact != name.equals(earlier)) {
        noteDistinct(row, exact ? earlier : key, name);
      }
      // Of two spellings, the exact one is meant.
      if (field < 0 || (!exact && (name.equals(earlier) || row.distinct.contains(key)))) {
        if (rest == null) {
          json.skipChildren();
        } else {
          rest.add(key, json, () -> checkSize(json));
        }
        continue;
      }
      Converter converter = row.builder.converters[field];
      if (inexact != null && exact && earlier != null && inexact[field] != null) {
        requireNonNull(rest).addAll("{" + Escapes.json(earlier) + ":" + inexact[field] + "}");
      }
      if (inexact != null && !exact) {
        inexact[field] = JsonText.of(json, () -> checkSize(json));
        try (JsonParser again = factory.createParser(inexact[field].getBytes(UTF_8))) {
          again.nextToken();
          converter.set(value(again, converter.type));
        }
      } else {
        converter.set(value(json, converter.type));
      }
      if (earlier != null && (!exact || name.equals(earlier))) {
        converter.set(
            new Converter.Fault(
                "the object has both " + Escapes.show(earlier) + " and " + Escapes.show(key)));
      }
      row.keys[field] = key;
    }
    for (DataType.Field field : fields) {
      String key = row.keys[field.index];
      if (key != null && !key.equals(field.name)) {
        row.used.add(key);
      }
    }
    if (rest != null) {
      row.builder.converters[row.restField].set(rest.end());
    }
    return row.builder;
  }

  private void noteDistinct(BoundRow row, String key, String name) throws FatalException {
    // An alias is stated to be the same column, so it only yields within its own object.
    boolean isAlias =
        row.isAlias.computeIfAbsent(
            key, any -> !RowRules.matchKey(key).equals(RowRules.matchKey(name)));
    if (!isAlias && row.distinct.add(key) && (sharesFile || row.used.contains(key))) {
      throw FatalException.of(
          "one object has both %s and %s, so they are two columns, but others may have been read as"
              + " if they were one. Rename one of the keys.",
          Escapes.show(key), Escapes.show(name));
    }
  }

  private static boolean isShortInteger(JsonParser json, DataType type) throws IOException {
    return type.kind.isIntegral()
        && json.currentToken() == JsonToken.VALUE_NUMBER_INT
        && json.getTextLength() <= 18;
  }

  private @Nullable Object value(JsonParser json, DataType type) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    if (type.column.json()) {
      return JsonText.of(json, () -> checkSize(json));
    }
    if (token == JsonToken.START_OBJECT && type.kind == Kind.ROW) {
      return object(json, bound.computeIfAbsent(type, unused -> new BoundRow(new RowBuilder(type))))
          .buildOrFault();
    }
    if (token == JsonToken.START_OBJECT && type.kind == Kind.MAP) {
      return map(json, type.element());
    }
    if (token == JsonToken.START_ARRAY && type.kind == Kind.LIST) {
      List<@Nullable Object> list = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        checkSize(json);
        list.add(value(json, type.element()));
      }
      return list;
    }
    if (token.isStructStart()
        || type.kind.isNested()
        || (type.kind == Kind.BYTES && token != JsonToken.VALUE_STRING)) {
      json.skipChildren();
      return Converter.Fault.mismatch(
          token.isStructStart() ? JsonWriter.typeName(token) : Escapes.show(json.getText()), type);
    }
    return isShortInteger(json, type) ? (Object) json.getLongValue() : json.getText();
  }

  private Object map(JsonParser json, DataType element) throws IOException {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (String key; (key = json.nextFieldName()) != null; ) {
      json.nextToken();
      checkSize(json);
      Converter.put(map, key, value(json, element));
    }
    return map;
  }

  private void checkSize(JsonParser json) throws FatalException {
    if (json.currentLocation().getByteOffset() - rowStart > file.longestRow) {
      throw FatalException.of(
          "line %s: the row is longer than %s", json.currentLocation().getLineNr(), file.limit());
    }
  }
}
