package dev.annoop.runtime.internal.spi.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.rows.RowCodec;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One {@code --where}: a field, a comparison, and values of the field's type. Null matches only
 * {@code is null}.
 */
public final class Condition {
  private static final Pattern FORM =
      Pattern.compile("(?s)\\s*([^\\s=!<>]+)(?:\\s*(<=|>=|!=|=|<|>)|\\s+((?i)in)\\s)(.*)");

  private static final Pattern NULL_TEST =
      Pattern.compile("(?i)\\s*([^\\s=!<>]+)\\s+is\\s+(not\\s+)?null\\s*");

  private static final Pattern QUOTED =
      Pattern.compile("(?s)'.*'|\".*\"|\u2018.*\u2019|\u201c.*\u201d");

  private static final Pattern FURTHER_CONDITION =
      Pattern.compile(
          "(?i)(\\s(and|or)\\s|&&|\\|\\|)\\s*\\w+(\\s*[=!<>]|\\s+(in|is)\\s)|[,;]\\s*\\w+\\s+[=!<>]");

  private static final String IS_NULL = "is null";

  final DataType.Field field;
  private final String comparison;
  private final String operand;
  private final List<Object> values = new ArrayList<>();
  private final byte @Nullable [][] utf8;

  /** The row must have the field that the condition names. */
  Condition(String text, DataType row) throws Refusal {
    Matcher parts = parse(text);
    field = row.fields.get(fieldOf(parts.group(1), row));
    operand = parts.pattern().equals(NULL_TEST) ? "" : withoutSpaces(parts.group(4));
    if (parts.pattern().equals(NULL_TEST)) {
      comparison = parts.group(2) == null ? IS_NULL : "is not null";
      utf8 = null;
      return;
    }
    comparison = parts.group(2) == null ? "=" : parts.group(2);
    if (field.type.kind.isNested()) {
      throw Refusal.of(
          "--where cannot compare %s, which is %s.", field.javaName(), field.type.kind.description);
    }
    if (parts.group(4).matches("(?s)[=<>].*")) {
      throw malformed(text);
    }
    for (String value :
        parts.group(2) == null ? parts.group(4).split(",", -1) : new String[] {parts.group(4)}) {
      values.add(typed(withoutSpaces(value), text));
    }
    utf8 =
        field.type.kind == Kind.STRING && UTF_8.newEncoder().canEncode(text)
            ? values.stream().map(value -> ((String) value).getBytes(UTF_8)).toArray(byte[][]::new)
            : null;
  }

  /** {@code String.trim} would take control characters too, which are data. */
  private static String withoutSpaces(String value) {
    return value.replaceAll("^\\s+|\\s+\\z", "");
  }

  private static Matcher parse(String text) throws Refusal {
    Matcher parts = NULL_TEST.matcher(text);
    if (!parts.matches() && !parts.usePattern(FORM).matches()) {
      throw malformed(text);
    }
    return parts;
  }

  private static Refusal malformed(String text) {
    return Refusal.of(
        "--where %s is no condition. Write a field, one of = != < <= > >= in, and a value, as in"
            + " 'day >= 2027-01-01', or 'user is null'.",
        Escapes.show(text));
  }

  /** A row of just the field that a condition names, of the type that its values suggest. */
  public static DataType rowFor(String text) throws Refusal {
    Matcher parts = parse(text);
    String first = parts.pattern().equals(NULL_TEST) ? "" : parts.group(4).split(",", -1)[0].trim();
    Class<?> unlessNumber = first.matches("\\d{4}-\\d\\d-\\d\\d") ? LocalDate.class : String.class;
    Class<?> type = first.matches("-?\\d+(\\.\\d+)?") ? BigDecimal.class : unlessNumber;
    return DataType.ofFields(RowCodec.field(parts.group(1), type));
  }

  /** Whether the row has the field that the condition names. */
  public static boolean appliesTo(String text, DataType row) throws Refusal {
    return fieldOf(parse(text).group(1), row) >= 0;
  }

  /** A table may have both {@code id} and {@code _id}, which no job's row can. */
  private static int fieldOf(String name, DataType row) throws Refusal {
    Optional<DataType.Field> exact = row.field(name);
    if (exact.isPresent()) {
      return exact.get().index;
    }
    List<String> alike =
        ColumnResolver.fieldsFor(row, name).map(field -> field.name).collect(toList());
    if (alike.size() > 1) {
      throw Refusal.of(
          "--where %s could mean %s. Spell it exactly.",
          Escapes.show(name), String.join(" or ", alike));
    }
    return ColumnResolver.fieldFor(row, name);
  }

  private Object typed(String value, String text) throws Refusal {
    // SQL's habits would otherwise match nothing, in silence.
    if (QUOTED.matcher(value).matches()
        || (value.matches("(?s)[(\\[].*") && parse(text).group(2) == null)
        || (field.type.kind == Kind.STRING && FURTHER_CONDITION.matcher(value).find())) {
      throw Refusal.of(
          "--where %s: write the value with no quotes or brackets, and each condition in a --where"
              + " of its own.",
          Escapes.show(text));
    }
    try {
      return requireNonNull(
          Converter.convert(
              field.type.kind == Kind.DECIMAL ? DataType.of(BigDecimal.class).get() : field.type,
              value));
    } catch (IOException e) {
      throw new Refusal("--where " + Escapes.show(text) + ": " + e.getMessage() + ".", e);
    }
  }

  /** The index of its field. */
  public int field() {
    return field.index;
  }

  /** One of {@code = != < <= > >=}, unless it has no values. */
  public String comparison() {
    return comparison;
  }

  /** What follows the comparison, as it was typed. */
  public String operand() {
    return operand;
  }

  /** A field matches if its comparison with any of these holds. A test for null has none. */
  public List<Object> values() {
    return values;
  }

  /** The same for a field of text. Null if one has half of a surrogate pair. */
  public byte @Nullable [][] valuesAsUtf8() {
    return utf8;
  }

  /**
   * Whether the comparison holds for what is less than a value, for what compares with it in this
   * way, and for what is greater.
   */
  public boolean[] verdicts(int order) {
    return new boolean[] {mayMatch(-1, -1), mayMatch(order, order), mayMatch(1, 1)};
  }

  public boolean matches(@Nullable Object value) {
    if (value == null || values.isEmpty()) {
      return (value == null) == comparison.equals(IS_NULL);
    }
    return isNaN(value) ? comparison.equals("!=") : mayMatch(value, value);
  }

  /** Whether any value from the least to the greatest could match. */
  boolean mayMatch(Object least, Object greatest) {
    for (Object value : values) {
      if (isNaN(value)
          ? comparison.equals("!=")
          : mayMatch(compare(least, value), compare(greatest, value))) {
        return true;
      }
    }
    return values.isEmpty();
  }

  private boolean mayMatch(int least, int greatest) {
    switch (comparison) {
      case "=":
        return least <= 0 && greatest >= 0;
      case "!=":
        return least != 0 || greatest != 0;
      case "<":
        return least < 0;
      case "<=":
        return least <= 0;
      case ">":
        return greatest > 0;
      default:
        return greatest >= 0;
    }
  }

  /** Whether a value outside any range could match, as a NaN or a null does. */
  boolean takesUnranged() {
    return values.isEmpty()
        || (comparison.equals("!=")
            && (field.type.kind == Kind.DOUBLE || field.type.kind == Kind.FLOAT));
  }

  static boolean isNaN(Object value) {
    return (value instanceof Double || value instanceof Float)
        && Double.isNaN(((Number) value).doubleValue());
  }

  /** Values compare as in the shuffle, except that the two zeros of a float are equal. */
  private int compare(Object a, Object b) {
    switch (field.type.kind) {
      case FLOAT:
      case DOUBLE:
        return Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
      default:
        return field.type.compare(a, b);
    }
  }
}
