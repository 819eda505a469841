package dev.annoop.tools.infer;

import dev.annoop.runtime.internal.spi.format.JsonText;
import dev.annoop.tools.infer.InferredType.Basis;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The type of one value of text. A value gets a type only if that type would write it with the same
 * spelling, so that no zero, sign or zone is lost.
 */
final class ValueTypes {
  private static final Pattern NUMBER =
      Pattern.compile("(?!-0(\\.0+)?$)-?(0|[1-9]\\d{0,17})(\\.\\d{1,20})?");
  private static final Pattern THOUSANDS = Pattern.compile("-?([1-9]\\d{0,2}\\.\\d{3}|\\d{1,3})");
  private static final Pattern TIME =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?Z?)?");
  private static final Pattern INSIGNIFICANT = Pattern.compile("^-?0*|(?<!0)0*+([eE].*)?$");
  private static final int DOUBLE_DIGITS = 17;

  private ValueTypes() {}

  static InferredType ofCell(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return new InferredType(Basis.CELL, null);
    }
    InferredType literal = ofLiteral(text, Basis.CELL);
    return literal != null ? literal : new InferredType(Basis.CELL, classOfString(text));
  }

  static InferredType ofJson(String json) throws IOException {
    if (json.startsWith("[")) {
      InferredType list = new InferredType(Basis.JSON, List.class);
      list.element = new InferredType(Basis.JSON, null);
      for (String element : JsonText.parts(json).values()) {
        list.element.widen(ofJson(element));
      }
      return list;
    }
    if (json.startsWith("{")) {
      InferredType row = new InferredType(Basis.JSON, Object[].class);
      for (Map.Entry<String, String> member : JsonText.parts(json).entrySet()) {
        InferredType field = ofJson(member.getValue());
        // Writers often leave out a key whose value is null.
        field.optional = true;
        row.fields.put(member.getKey(), field);
      }
      return row;
    }
    if (json.startsWith("\"")) {
      return new InferredType(Basis.JSON, classOfString(JsonText.unquoted(json)));
    }
    InferredType literal = ofLiteral(json, Basis.JSON);
    if (literal == null) {
      literal = new InferredType(Basis.JSON, json.equals("null") ? null : Object.class);
    }
    literal.exceedsDouble =
        json.length() > DOUBLE_DIGITS
            && json.contains(".")
            && INSIGNIFICANT.matcher(json.replace(".", "")).replaceAll("").length() > DOUBLE_DIGITS;
    return literal;
  }

  /** Null unless it is a number or a boolean. */
  private static @Nullable InferredType ofLiteral(String text, Basis basis) {
    if (!NUMBER.matcher(text).matches()) {
      return text.equals("true") || text.equals("false")
          ? new InferredType(basis, Boolean.class)
          : null;
    }
    int point = text.indexOf('.');
    InferredType number = new InferredType(basis, point < 0 ? Long.class : BigDecimal.class);
    number.textScale = point < 0 ? 0 : text.length() - point - 1;
    number.mayBeThousands = basis == Basis.CELL && THOUSANDS.matcher(text).matches();
    return number;
  }

  private static Class<?> classOfString(String text) {
    if (!TIME.matcher(text).matches()) {
      return String.class;
    }
    try {
      if (text.length() == "2027-01-01".length()) {
        return LocalDate.parse(text).getClass();
      }
      LocalDateTime clock = LocalDateTime.parse(text.replace(' ', 'T').replace("Z", ""));
      return text.endsWith("Z") ? Instant.class : clock.getClass();
    } catch (DateTimeException e) {
      return String.class;
    }
  }
}
