package dev.annoop.tools.infer;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.rows.RowField;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the files or the values so far show of one column's type. More of them only widen it. */
public final class InferredType {
  /** What a type is known from, which decides what a mix of types becomes. */
  public enum Basis {
    /** Text in a cell or in a folder's name, which a String takes whatever it is. */
    CELL,
    JSON,
    /** A binary file's schema. */
    SCHEMA
  }

  /** An object with more keys is taken for a map. */
  private static final int MOST_KEYS = 500;

  private static final List<Class<?>> EXACT =
      Arrays.asList(Integer.class, Long.class, BigDecimal.class);
  private static final List<Class<?>> FIT_A_DOUBLE =
      Arrays.asList(Integer.class, Long.class, Float.class, Double.class);
  private static final List<Class<?>> NESTED = Arrays.asList(Object[].class, List.class, Map.class);

  public Basis basis;

  /**
   * Null until a value is seen. {@code Object[]} is a row, {@code Object} any JSON, and {@code
   * Void} what no field can hold.
   */
  public @Nullable Class<?> type;

  public @Nullable InferredType element;
  public final Map<String, InferredType> fields = new LinkedHashMap<>();
  boolean optional;

  /** The other names that files have for this column. */
  public final Set<String> spellings = new TreeSet<>();

  /** The precision and the scale are those of a file's schema, or -1. */
  public int precision = -1;

  public int scale = -1;

  /**
   * The unit, such as {@code epoch-micros}, if some file stores it as a plain number. It is
   * otherwise empty.
   */
  public String unit = "";

  /** Whether JSON has had a fraction with more digits than a double holds. */
  public boolean exceedsDouble;

  /** Whether any value has been a list or an object. */
  public boolean hasBeenNested;

  /** The most digits after the point that a value of text has had. */
  public int textScale;

  /** Whether every point so far could be a mark between thousands, as in 1.000. */
  boolean mayBeThousands = true;

  /** The first two files whose types for it do not agree, as "Long in a and String in b". */
  private @Nullable String conflict;

  /** The first file that has given it a type. Null until that file has been read. */
  private @Nullable String file;

  InferredType(Basis basis, @Nullable Class<?> type) {
    this.basis = basis;
    this.type = type;
    this.hasBeenNested = NESTED.contains(type);
  }

  /** The type of a row that has these columns. Cells have no type until their values are seen. */
  static InferredType ofColumns(List<RowField> columns, Basis basis) {
    InferredType row = new InferredType(basis, Object[].class);
    for (RowField column : columns) {
      row.fields.merge(
          column.name(),
          of(column, 0, basis),
          (first, second) -> new InferredType(basis, Void.class));
    }
    return row;
  }

  private static InferredType of(RowField column, int depth, Basis basis) {
    Class<?> type = basis == Basis.CELL ? null : column.classes.get(depth);
    InferredType inferred =
        type == Object[].class ? ofColumns(column.inner(), basis) : new InferredType(basis, type);
    inferred.optional = column.optional();
    inferred.element = depth + 1 < column.classes.size() ? of(column, depth + 1, basis) : null;
    inferred.precision = column.precision() > RowRules.MOST_DIGITS ? -1 : column.precision();
    inferred.scale = column.precision() > RowRules.MOST_DIGITS ? -1 : column.scale();
    inferred.unit = column.pattern();
    return inferred;
  }

  /** Notes which file this type and its inner types come from, so that a conflict can name it. */
  InferredType from(String name) {
    file = name;
    if (element != null) {
      element.from(name);
    }
    fields.values().forEach(field -> field.from(name));
    return this;
  }

  void widen(InferredType other) {
    optional |= other.optional;
    unit = unit.isEmpty() ? other.unit : unit;
    exceedsDouble |= other.exceedsDouble;
    hasBeenNested |= other.hasBeenNested;
    textScale = Math.max(textScale, other.textScale);
    mayBeThousands &= other.mayBeThousands;
    if (type == null) {
      basis = other.basis;
      type = other.type;
      element = other.element;
      fields.putAll(other.fields);
      precision = other.precision;
      scale = other.scale;
      file = other.file;
    } else if (type == other.type) {
      widenAlike(other);
    } else if (other.type != null) {
      type = commonType(other);
      precision = -1;
      scale = -1;
    }
  }

  private Class<?> commonType(InferredType other) {
    if (EXACT.contains(type) && EXACT.contains(other.type)) {
      return EXACT.get(Math.max(EXACT.indexOf(type), EXACT.indexOf(other.type)));
    }
    if (FIT_A_DOUBLE.contains(type) && FIT_A_DOUBLE.contains(other.type)) {
      return Double.class;
    }
    boolean cells = basis == Basis.CELL || other.basis == Basis.CELL;
    boolean json = basis == Basis.JSON || other.basis == Basis.JSON;
    // A String would write JSON's numbers and booleans back in quotes, so it takes only its
    // strings.
    Predicate<InferredType> isText =
        json && !cells ? InferredType::isJsonString : InferredType::isScalar;
    boolean text = isText.test(this) && isText.test(other);
    boolean untyped = type == Object.class || other.type == Object.class;
    if (conflict == null && file != null && !cells && !untyped && !(json && text)) {
      conflict = describe() + " in " + file + " and " + other.describe() + " in " + other.file;
    }
    if (text) {
      return String.class;
    }
    return json ? Object.class : Void.class;
  }

  private boolean isJsonString() {
    return type == String.class || Temporal.class.isAssignableFrom(requireNonNull(type));
  }

  private boolean isScalar() {
    return !hasBeenNested && type != Void.class && type != byte[].class;
  }

  private String describe() {
    return type == Object[].class ? "a row" : requireNonNull(type).getSimpleName();
  }

  private void widenAlike(InferredType other) {
    if (element != null) {
      element.widen(requireNonNull(other.element));
    }
    if (type == Object[].class) {
      widenFields(other);
    } else if (type != BigDecimal.class) {
      precision = Math.max(precision, other.precision);
    } else if (scale < 0 || other.scale < 0) {
      precision = -1;
      scale = -1;
    } else {
      int whole = Math.max(precision - scale, other.precision - other.scale);
      scale = Math.max(scale, other.scale);
      precision = whole + scale > RowRules.MOST_DIGITS ? -1 : whole + scale;
    }
  }

  private void widenFields(InferredType other) {
    Map<String, String> known = ColumnNames.match(other.fields.keySet(), fields.keySet());
    Set<String> shared = new HashSet<>(known.values());
    fields.forEach((name, field) -> field.optional |= !shared.contains(name));
    other.fields.forEach(
        (name, field) -> {
          InferredType same = fields.get(known.get(name));
          if (same != null) {
            same.widen(field);
            same.spellings.addAll(field.spellings);
            same.spellings.add(name);
            same.spellings.remove(known.get(name));
          } else if (!hasTooManyKeys()) {
            field.optional = true;
            fields.put(name, field);
          }
        });
  }

  /** Whether there were keys that it has not kept. */
  public boolean hasTooManyKeys() {
    return basis == Basis.JSON && fields.size() > MOST_KEYS;
  }

  /**
   * The class of the field that reads it. {@code Object} stands for JSON that is kept as text: a
   * list of mixed values, or an object with no keys or too many.
   */
  public Class<?> fieldClass() {
    if (type == null || (type == BigDecimal.class && textScale > 0 && mayBeThousands)) {
      return String.class;
    }
    Class<?> inside =
        element != null && (type == List.class || type == Map.class) ? element.fieldClass() : type;
    if (inside == Void.class || inside == Object.class) {
      return inside;
    }
    if (type == Object[].class && (hasTooManyKeys() || kept().isEmpty())) {
      return basis == Basis.JSON ? Object.class : Void.class;
    }
    return type;
  }

  /** The type of the innermost elements of a list or a map, or else this type. */
  InferredType leaf() {
    return element != null && (fieldClass() == List.class || fieldClass() == Map.class)
        ? element.leaf()
        : this;
  }

  /** Its own conflict, or that of the elements of its lists and maps. */
  public @Nullable String conflict() {
    return conflict == null && element != null ? element.conflict() : conflict;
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
                    || field.getValue().fieldClass() == Void.class
                    || !keys.add(RowRules.matchKey(field.getKey())));
    return kept;
  }
}
