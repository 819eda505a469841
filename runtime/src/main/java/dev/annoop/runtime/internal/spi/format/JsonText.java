package dev.annoop.runtime.internal.spi.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import java.io.IOException;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** JSON values as text. Numbers keep their spelling, however long they are. */
public final class JsonText {
  public static final int DEEPEST = 200;

  private static final JsonFactory FACTORY = factory(Integer.MAX_VALUE);

  private final StringWriter text = new StringWriter();
  private final JsonGenerator json;

  /** Runs for each token that is copied, and may stop a value that grows too large. */
  public interface Check {
    void run() throws IOException;
  }

  /** Starts an object. */
  public JsonText() throws IOException {
    json = FACTORY.createGenerator(text);
    json.writeStartObject();
  }

  public static JsonFactory factory(int longestValue) {
    return JsonFactory.builder()
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
        .disable(JsonFactory.Feature.CHARSET_DETECTION)
        .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(DEEPEST)
                .maxStringLength(longestValue)
                .maxNumberLength(longestValue)
                .build())
        .build();
  }

  /** Adds the value that the parser is at. */
  public void add(String key, JsonParser value, Check check) throws IOException {
    json.writeFieldName(key);
    copy(value, json, check);
  }

  public void add(String key, @Nullable String value) throws IOException {
    json.writeStringField(key, value);
  }

  /** Adds the members of another object. */
  public void addAll(String object) throws IOException {
    spread(object, json, key -> false);
  }

  public String end() throws IOException {
    json.close();
    return text.toString();
  }

  /** Reads the value that the parser is at. The check runs for each token. */
  public static String of(JsonParser value, Check check) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      copy(value, json, check);
    }
    return text.toString();
  }

  private static void copy(JsonParser in, JsonGenerator out, Check check) throws IOException {
    for (int depth = 0; ; in.nextToken()) {
      JsonToken token = in.currentToken();
      check.run();
      if (token.isNumeric()) {
        out.writeNumber(in.getText());
      } else {
        out.copyCurrentEvent(in);
      }
      depth += token.isStructStart() ? 1 : 0;
      depth -= token.isStructEnd() ? 1 : 0;
      if (depth == 0) {
        return;
      }
    }
  }

  /** Writes one value, and refuses any other text. */
  public static void write(String value, JsonGenerator out) throws IOException {
    try (JsonParser in = FACTORY.createParser(value)) {
      check(in.nextToken() != null, value, "one JSON value");
      copy(in, out, () -> {});
      check(in.nextToken() == null, value, "one JSON value");
    } catch (JsonProcessingException e) {
      check(false, value, "one JSON value");
    }
  }

  /** Writes an object's members into the object that is open. */
  public static void spread(String object, JsonGenerator out, Predicate<String> taken)
      throws IOException {
    try (JsonParser in = FACTORY.createParser(object)) {
      check(in.nextToken() == JsonToken.START_OBJECT, object, "a JSON object");
      for (String key; (key = in.nextFieldName()) != null; ) {
        check(!taken.test(key), key, "a key of its own, since a field has it too");
        out.writeFieldName(key);
        in.nextToken();
        copy(in, out, () -> {});
      }
      check(in.nextToken() == null, object, "a JSON object");
    } catch (JsonProcessingException e) {
      check(false, object, "a JSON object");
    }
  }

  private static void check(boolean holds, String text, String wanted) throws MalformedRecord {
    if (!holds) {
      throw new MalformedRecord(Escapes.show(text) + " is not " + wanted);
    }
  }

  /** The members of an object, or the elements of an array by their places, each as JSON. */
  public static Map<String, String> parts(String value) throws IOException {
    Map<String, String> parts = new LinkedHashMap<>();
    try (JsonParser in = FACTORY.createParser(value)) {
      boolean isObject = in.nextToken() == JsonToken.START_OBJECT;
      while (!in.nextToken().isStructEnd()) {
        String key = isObject ? in.currentName() : Integer.toString(parts.size());
        if (isObject) {
          in.nextToken();
        }
        parts.put(key, of(in, () -> {}));
      }
    }
    return parts;
  }

  /** The content of a string. Any other value stays as it is. */
  public static String unquoted(String value) throws IOException {
    try (JsonParser in = FACTORY.createParser(value)) {
      return in.nextToken() == JsonToken.VALUE_STRING ? in.getText() : value;
    }
  }
}
