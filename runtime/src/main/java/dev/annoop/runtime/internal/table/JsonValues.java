package dev.annoop.runtime.internal.table;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.fault.UnfitRecord;
import dev.annoop.runtime.internal.row.ColumnMatch;
import dev.annoop.runtime.internal.row.Fit;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.text.Escapes;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one JSON object to its end, whatever it holds, into the raw form of a row. */
final class JsonValues {
  private static final int DEEPEST = 200;
  private static final int MOST_NAMES_KEPT = 10_000;

  private final Shape top;
  private final TextFile file;
  private final JsonFactory factory;

  /** For each row type, the field that each key has been found to fill, or -1. */
  private final Map<Shape, Map<String, Integer>> fields = new HashMap<>();

  private long rowStart;

  /** The inexact keys that this file has filled a field from, by row type. */
  private final Map<Shape, Set<String>> used = new HashMap<>();

  /** The inexact keys that this file has shown beside the exact one, and so are other columns. */
  private final Map<Shape, Set<String>> distinct = new HashMap<>();

  /** Whether other tasks read other chunks of the file, and may have used any inexact key. */
  boolean sharesFile;

  /** By field, the keys of the object that ended last. */
  private @Nullable String[] lastKeys = {};

  JsonValues(Shape top, TextFile file) {
    this.top = top;
    this.file = file;
    factory =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(DEEPEST)
                    .maxStringLength(file.longestRow)
                    .build())
            .build();
  }

  void startFile() {
    used.clear();
    distinct.clear();
    sharesFile = false;
  }

  JsonParser parser(InputStream in) throws IOException {
    return factory.createParser(in);
  }

  JsonParser parser(byte[] bytes, int from, int length) throws IOException {
    return factory.createParser(bytes, from, length);
  }

  @Nullable Object[] row(JsonParser json) throws IOException {
    if (json.currentToken() != JsonToken.START_OBJECT) {
      json.skipChildren();
      throw new UnfitRecord("a row must be a JSON object");
    }
    rowStart = json.currentLocation().getByteOffset();
    return object(json, top);
  }

  private @Nullable Object[] object(JsonParser json, Shape row) throws IOException {
    @Nullable Object[] values = new Object[row.columns.size()];
    @Nullable String[] keys = new String[values.length];
    Map<String, Integer> known = fields.computeIfAbsent(row, unused -> new HashMap<>());
    for (String key; (key = json.nextFieldName()) != null; ) {
      json.nextToken();
      int field = field(row, key, known);
      String name = field < 0 ? "" : row.columns.get(field).name;
      String earlier = field < 0 ? null : keys[field];
      boolean exact = name.equals(key);
      if (earlier != null && exact != name.equals(earlier)) {
        noteDistinct(row, exact ? earlier : key, name);
      }
      // Of two spellings, the exact one is meant.
      if (field < 0
          || (!exact && distinct.getOrDefault(row, Collections.emptySet()).contains(key))) {
        json.skipChildren();
        continue;
      }
      Object value = value(json, row.columns.get(field).shape);
      values[field] =
          earlier == null || (exact && !name.equals(earlier))
              ? value
              : new Fit.Fault(
                  "the object has both " + Escapes.show(earlier) + " and " + Escapes.show(key));
      keys[field] = key;
    }
    for (int field = 0; field < values.length; field++) {
      if (keys[field] != null && !keys[field].equals(row.columns.get(field).name)) {
        remember(used, row, keys[field]);
      }
      if (keys[field] == null && !row.columns.get(field).optional) {
        values[field] =
            new Fit.Fault(
                "the object has no such key. If it may be absent, give the field @Column(optional ="
                    + " true)");
      }
    }
    lastKeys = keys;
    return values;
  }

  private void noteDistinct(Shape row, String key, String name) throws Refusal {
    if (remember(distinct, row, key)
        && (sharesFile || used.getOrDefault(row, Collections.emptySet()).contains(key))) {
      throw new Refusal(
          "one object has both "
              + Escapes.show(key)
              + " and "
              + Escapes.show(name)
              + ", so they are two columns, but others may have been read as if they were one."
              + " Rename one of the keys.");
    }
  }

  private static boolean remember(Map<Shape, Set<String>> keys, Shape row, String key) {
    return keys.computeIfAbsent(row, unused -> new HashSet<>()).add(key);
  }

  boolean lacks(int field) {
    return lastKeys[field] == null;
  }

  private static int field(Shape row, String key, Map<String, Integer> known) {
    Integer field = known.get(key);
    if (field == null) {
      field = new ColumnMatch(row, Collections.singletonList(key)).fields[0];
      if (known.size() < MOST_NAMES_KEPT) {
        known.put(key, field);
      }
    }
    return field;
  }

  private @Nullable Object value(JsonParser json, Shape shape) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    if (token == JsonToken.START_OBJECT && shape.kind == Kind.ROW) {
      return object(json, shape);
    }
    if (token == JsonToken.START_OBJECT && shape.kind == Kind.MAP) {
      return map(json, shape.element());
    }
    if (token == JsonToken.START_ARRAY && shape.kind == Kind.LIST) {
      List<@Nullable Object> list = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        checkSize(json);
        list.add(value(json, shape.element()));
      }
      return list;
    }
    if (token.isStructStart()
        || shape.kind.isNested()
        || (shape.kind == Kind.BYTES && token != JsonToken.VALUE_STRING)) {
      json.skipChildren();
      return Fit.Fault.mismatch(
          token == JsonToken.START_ARRAY
              ? "an array"
              : token == JsonToken.START_OBJECT ? "an object" : Escapes.show(json.getText()),
          shape);
    }
    return token == JsonToken.VALUE_NUMBER_INT && shape.kind.isWhole() && json.getTextLength() <= 18
        ? (Object) json.getLongValue()
        : json.getText();
  }

  private Object map(JsonParser json, Shape element) throws IOException {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (String key; (key = json.nextFieldName()) != null; ) {
      json.nextToken();
      checkSize(json);
      Object value = value(json, element);
      Fit.put(map, key, value);
    }
    return map;
  }

  private void checkSize(JsonParser json) throws Refusal {
    if (json.currentLocation().getByteOffset() - rowStart > file.longestRow) {
      throw new Refusal(
          "line "
              + json.currentLocation().getLineNr()
              + ": the row is longer than "
              + file.limit());
    }
  }
}
