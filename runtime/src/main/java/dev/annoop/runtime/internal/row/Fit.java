package dev.annoop.runtime.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.fault.UnfitRecord;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.text.Escapes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a format has read into a field's value, exactly or not at all.
 *
 * <p>A format gives a row as an {@code Object[]} in the order of its fields, a list as a {@code
 * List} and a map as a {@code Map}, all of which this changes in place. A scalar is text, or any of
 * the types that a field can have.
 */
public final class Fit {
  /** Stands for a value that fits no field. */
  public static final class Fault {
    private final String reason;

    public Fault(String reason) {
      this.reason = reason;
    }

    /** For a list where a scalar should be, and the like. */
    public static Fault mismatch(String found, Shape wanted) {
      return new Fault(found + " is not " + wanted.kind.description);
    }
  }

  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private Fit() {}

  public static Object row(Shape row, @Nullable Object[] values) throws IOException {
    for (int i = 0; i < values.length; i++) {
      RowColumn column = row.columns.get(i);
      try {
        values[i] = value(column.shape, values[i]);
      } catch (UnfitRecord e) {
        throw e.inColumn(column.name);
      }
    }
    try {
      return row.create(values);
    } catch (BadRecordException e) {
      throw new UnfitRecord(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      // No fault of the file's, so never skipped.
      throw new Refusal("the constructor of " + row.type.getSimpleName() + " threw", e);
    }
  }

  /** One field's value. Throws {@link UnfitRecord} if it does not fit. */
  public static @Nullable Object value(Shape shape, @Nullable Object raw) throws IOException {
    if (raw == null) {
      if (!shape.nullable) {
        throw new UnfitRecord(
            "there is no value, and "
                + shape.kind.description
                + " cannot be null. Give the field a boxed type");
      }
      return null;
    }
    if (raw instanceof Fault) {
      throw new UnfitRecord(((Fault) raw).reason);
    }
    Object value;
    try {
      value = convert(shape, raw);
    } catch (ArithmeticException
        | IllegalArgumentException
        | DateTimeException
        | CharacterCodingException e) {
      value = null;
    }
    if (value == null) {
      throw new UnfitRecord(
          Escapes.show(raw instanceof byte[] ? new String((byte[]) raw, UTF_8) : raw)
              + " is not "
              + describe(shape, raw));
    }
    return value;
  }

  private static String describe(Shape shape, Object raw) {
    switch (shape.kind) {
      case ENUM:
        return "one of " + shape.constants();
      case DECIMAL:
        return "a decimal"
            + (shape.precision < 0 ? "" : " of precision " + shape.precision)
            + (shape.scale < 0 ? "" : " with scale " + shape.scale)
            + Numbers.advice(raw);
      case DATE:
      case TIME:
      case DATE_TIME:
      case INSTANT:
        return shape.kind.description
            + (raw instanceof String ? Times.advice(shape, ((String) raw).trim()) : "");
      default:
        return shape.kind.description + Numbers.advice(raw);
    }
  }

  /** Null, or an exception, if it does not fit. */
  private static @Nullable Object convert(Shape shape, Object raw) throws IOException {
    switch (shape.kind) {
      case STRING:
        return text(raw);
      case BYTES:
        return raw instanceof String
            ? Base64.getDecoder().decode(((String) raw).trim())
            : raw instanceof byte[] ? raw : null;
      case BOOLEAN:
        return raw instanceof Boolean ? raw : truth(text(raw).trim().toLowerCase(Locale.ROOT));
      case CHAR:
        return text(raw).length() == 1 ? text(raw).charAt(0) : null;
      case ENUM:
        return constant(shape, text(raw));
      case UUID:
        return UUID_TEXT.matcher(text(raw).trim()).matches()
            ? UUID.fromString(text(raw).trim())
            : null;
      case DATE:
      case TIME:
      case DATE_TIME:
      case INSTANT:
        return Times.fit(shape, raw instanceof byte[] ? text(raw) : raw);
      case ROW:
        return raw instanceof Object[] ? row(shape, (Object[]) raw) : null;
      case LIST:
        List<@Nullable Object> list = Classes.erased(raw);
        for (int i = 0; i < list.size(); i++) {
          list.set(i, value(shape.element(), list.get(i)));
        }
        return list;
      case MAP:
        for (Map.Entry<String, @Nullable Object> entry :
            Classes.<Map<String, @Nullable Object>>erased(raw).entrySet()) {
          entry.setValue(value(shape.element(), entry.getValue()));
        }
        return raw;
      default:
        return Numbers.fit(shape, raw instanceof Number ? raw : text(raw).trim());
    }
  }

  /**
   * Adds to a map that a format is reading. A key that is not text, or comes twice, makes it unfit.
   */
  public static void put(Map<String, @Nullable Object> map, Object rawKey, @Nullable Object value) {
    try {
      String key = text(rawKey);
      map.put(
          key,
          map.containsKey(key) ? new Fault("the map has " + Escapes.show(key) + " twice") : value);
    } catch (CharacterCodingException e) {
      map.put("", new Fault("a key of the map is not text"));
    }
  }

  /** Binary formats may hold text as bare bytes. */
  public static String text(Object raw) throws CharacterCodingException {
    return raw instanceof byte[]
        ? UTF_8.newDecoder().decode(ByteBuffer.wrap((byte[]) raw)).toString()
        : raw instanceof LocalTime
            ? DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) raw)
            : raw.toString();
  }

  /** Bytes that may not be UTF-8 stay bytes, to be judged with their field. */
  public static Object bytesOrText(byte[] bytes, Shape wanted) {
    String text = wanted.kind == Kind.BYTES ? null : new String(bytes, UTF_8);
    return text == null || text.indexOf('\uFFFD') >= 0 ? bytes : text;
  }

  public static UUID uuid(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong());
  }

  private static @Nullable Boolean truth(String text) {
    int place =
        Arrays.asList("true", "yes", "t", "y", "1", "false", "no", "f", "n", "0").indexOf(text);
    return place < 0 ? null : place < 5;
  }

  private static @Nullable Object constant(Shape shape, String text) {
    for (Object constant : shape.constants()) {
      if (((Enum<?>) constant).name().equals(text)) {
        return constant;
      }
    }
    // As for columns, but A- is not A.
    String key = RowRules.matchKey(text);
    List<Object> alike =
        shape.constants().stream()
            .filter(constant -> RowRules.matchKey(((Enum<?>) constant).name()).equals(key))
            .collect(toList());
    return alike.size() == 1 && !text.trim().matches("[-_].*|.*[-_]") ? alike.get(0) : null;
  }
}
