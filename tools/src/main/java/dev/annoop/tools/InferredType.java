package dev.annoop.tools;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.JsonText;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the files or the values so far show of one column's type. More of them only widen it. */
final class InferredType {
  /** An object with more keys is taken for a map. */
  private static final int MOST_KEYS = 500;

  private static final List<Class<?>> WIDENING =
      Arrays.asList(Integer.class, Long.class, BigDecimal.class);

  /**
   * Null until a value is seen. {@code Object[]} is a row, {@code Object} any JSON, and {@code
   * Void} what no field can hold.
   */
  @Nullable Class<?> type;

  @Nullable InferredType element;
  final Map<String, InferredType> fields = new LinkedHashMap<>();
  boolean optional;

  /** As a file's schema states them, or -1. */
  int precision = -1;

  int scale = -1;

  /**
   * The most digits after the point that text has had, and whether each could also be a mark
   * between thousands.
   */
  int textScale;

  private boolean mayBeThousands = true;

  static InferredType of(Class<?> type) {
    InferredType shape = new InferredType();
    shape.type = type;
    return shape;
  }

  /** Without the columns that no field can hold or tell apart, at any depth. */
  static List<RowField> readable(List<RowField> columns) {
    Map<String, Long> names =
        columns.stream().collect(groupingBy(RowField::name, Collectors.counting()));
    columns.forEach(column -> column.inner(readable(column.inner())));
    return columns.stream()
        .filter(
            column ->
                column.rest()
                    || (!column.name().isEmpty() && requireNonNull(names.get(column.name())) == 1))
        .filter(
            column ->
                !column.classes.contains(Void.class)
                    && !(column.classes.contains(Object[].class) && column.inner().isEmpty()))
        .collect(toList());
  }

  /** Of a row that has these columns. */
  static InferredType ofColumns(List<RowField> columns) {
    InferredType row = of(Object[].class);
    columns.forEach(
        column ->
            row.fields.merge(column.name(), of(column, 0), (first, second) -> of(Void.class)));
    return row;
  }

  private static InferredType of(RowField column, int depth) {
    Class<?> type = column.classes.get(depth);
    InferredType shape = type == Object[].class ? ofColumns(column.inner()) : of(type);
    shape.optional = column.optional();
    shape.element = depth + 1 < column.classes.size() ? of(column, depth + 1) : null;
    shape.precision = column.precision() > RowRules.MOST_DIGITS ? -1 : column.precision();
    shape.scale = column.precision() > RowRules.MOST_DIGITS ? -1 : column.scale();
    return shape;
  }

  /** Of a JSON value. In a row of cells, a string may also be a number or a truth. */
  static InferredType ofJson(String json, boolean cells) throws IOException {
    if (json.startsWith("{") || json.startsWith("[")) {
      InferredType shape = of(json.startsWith("{") ? Object[].class : List.class);
      shape.element = json.startsWith("[") ? new InferredType() : null;
      for (Map.Entry<String, String> part : JsonText.parts(json).entrySet()) {
        InferredType inner = ofJson(part.getValue(), cells);
        if (shape.element != null) {
          shape.element.widen(inner, Object.class);
        } else {
          // Writers often leave out a key whose value is null.
          inner.optional = !cells;
          shape.fields.put(part.getKey(), inner);
        }
      }
      return shape;
    }
    String text = JsonText.unquoted(json);
    return json.equals("null") || (cells && text.isEmpty())
        ? new InferredType()
        : ofText(text, cells || !json.startsWith("\""), cells);
  }

  /**
   * Takes only a spelling that its type would write again, so that no zero, sign or zone is lost.
   */
  static InferredType ofText(String text, boolean mayBeLiteral, boolean inCell) {
    if (mayBeLiteral && text.matches("(?!-0(\\.0+)?$)-?(0|[1-9]\\d{0,17})(\\.\\d{1,20})?")) {
      InferredType number = of(text.contains(".") ? BigDecimal.class : Long.class);
      number.textScale = text.contains(".") ? text.length() - text.indexOf('.') - 1 : 0;
      number.mayBeThousands = inCell && text.matches("-?([1-9]\\d{0,2}\\.\\d{3}|\\d{1,3})");
      return number;
    }
    try {
      if (text.matches("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?Z?)?")) {
        return of(
            (text.length() == 10
                    ? LocalDate.parse(text)
                    : text.endsWith("Z")
                        ? LocalDateTime.parse(text.replace(' ', 'T').replace("Z", ""))
                            .toInstant(ZoneOffset.UTC)
                        : LocalDateTime.parse(text.replace(' ', 'T')))
                .getClass());
      }
    } catch (DateTimeException e) {
      return of(String.class);
    }
    return of(
        !mayBeLiteral
            ? String.class
            : text.matches("true|false") ? Boolean.class : inCell ? String.class : Object.class);
  }

  /** Takes the type to fall back on where only one of the two is nested. */
  void widen(InferredType other, Class<?> otherwise) {
    optional |= other.optional;
    textScale = Math.max(textScale, other.textScale);
    mayBeThousands &= other.mayBeThousands;
    if (type == null) {
      type = other.type;
      element = other.element;
      fields.putAll(other.fields);
      precision = other.precision;
      scale = other.scale;
    } else if (type == other.type) {
      widenAlike(other, otherwise);
    } else if (other.type != null) {
      boolean exact = WIDENING.contains(type) && WIDENING.contains(other.type);
      type =
          exact
              ? WIDENING.get(Math.max(WIDENING.indexOf(type), WIDENING.indexOf(other.type)))
              : isText(otherwise) && other.isText(otherwise) ? String.class : otherwise;
      precision = scale = -1;
    }
  }

  /** Whether a String takes its values. In JSON, only a string would be written back as it was. */
  private boolean isText(Class<?> otherwise) {
    return otherwise == Object.class
        ? type == String.class || Temporal.class.isAssignableFrom(requireNonNull(type))
        : !Arrays.asList(Object[].class, List.class, Map.class, Void.class, byte[].class)
            .contains(type);
  }

  private void widenAlike(InferredType other, Class<?> otherwise) {
    if (element != null) {
      element.widen(requireNonNull(other.element), otherwise);
    }
    fields.forEach((name, field) -> field.optional |= !other.fields.containsKey(name));
    other.fields.forEach(
        (name, field) -> {
          field.optional |= !fields.containsKey(name);
          if (fields.containsKey(name)) {
            fields.get(name).widen(field, otherwise);
          } else if (fields.size() <= MOST_KEYS || otherwise != Object.class) {
            fields.put(name, field);
          }
        });
    int whole = Math.max(precision - scale, other.precision - other.scale);
    scale = scale < 0 || other.scale < 0 ? -1 : Math.max(scale, other.scale);
    precision =
        type != BigDecimal.class
            ? Math.max(precision, other.precision)
            : scale < 0 || whole + scale > RowRules.MOST_DIGITS ? -1 : whole + scale;
  }

  /** Whether there were keys that it has not kept. */
  boolean isOpen() {
    return fields.size() > MOST_KEYS;
  }

  /**
   * The class of its field. A list of any JSON is itself that, and so is an object with no keys or
   * too many.
   */
  Class<?> settled() {
    if (type == null || (type == BigDecimal.class && textScale > 0 && mayBeThousands)) {
      return String.class;
    }
    Class<?> inside =
        element != null && (type == List.class || type == Map.class) ? element.settled() : type;
    return inside == Void.class || inside == Object.class
        ? inside
        : type == Object[].class && (fields.isEmpty() || isOpen()) ? Object.class : type;
  }

  /** What is left inside all lists and maps. */
  InferredType leaf() {
    return element != null && (settled() == List.class || settled() == Map.class)
        ? element.leaf()
        : this;
  }

  /**
   * Those of its fields that a row can have. Of two names that would match one column, the first
   * stays.
   */
  Map<String, InferredType> kept() {
    Set<String> keys = new HashSet<>();
    Map<String, InferredType> kept = new LinkedHashMap<>(fields);
    kept.entrySet()
        .removeIf(
            field ->
                field.getKey().isEmpty()
                    || field.getValue().settled() == Void.class
                    || !keys.add(RowRules.matchKey(field.getKey())));
    return kept;
  }
}
