package dev.annoop.runtime.internal.row;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.text.Escapes;
import java.math.BigDecimal;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The text of a scalar field, which {@link Fit} reads back to the same value. */
public final class FieldText {
  private FieldText() {}

  public static String of(Shape shape, Object value) {
    switch (shape.kind) {
      case BYTES:
        return Base64.getEncoder().encodeToString((byte[]) value);
      case ENUM:
        return ((Enum<?>) value).name();
      case DECIMAL:
        return decimal(shape, (BigDecimal) value);
      case DATE:
      case TIME:
      case DATE_TIME:
      case INSTANT:
        return Times.text(shape, value);
      case STRING:
      case CHAR:
        return encodable(value.toString());
      case LIST:
      case MAP:
      case ROW:
        throw new IllegalArgumentException(
            "A list, map or row inside a row cannot be one field of text. Write JSON, Avro or"
                + " Parquet.");
      default:
        return value.toString();
    }
  }

  private static String decimal(Shape shape, BigDecimal value) {
    try {
      BigDecimal scaled = Numbers.scaled(shape, value);
      return scaled.scale() >= 0 && scaled.scale() <= RowRules.MOST_DIGITS
          ? scaled.toPlainString()
          : scaled.toString();
    } catch (ArithmeticException e) {
      throw Numbers.unfit(shape, value);
    }
  }

  /** Java would write half a character as a question mark. */
  public static String encodable(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !(i + 1 < text.length()
              && Character.isSurrogatePair(text.charAt(i), text.charAt(++i)))) {
        throw new IllegalArgumentException(
            Escapes.show(text)
                + " holds half of a surrogate pair, which UTF-8 cannot. Was it cut with"
                + " substring()?");
      }
    }
    return text;
  }

  public static String mapKey(@Nullable Object key) {
    return encodable((String) requireNonNull(key, "A map in a row cannot have null as a key."));
  }
}
