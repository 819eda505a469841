package dev.annoop.processor.check.row;

import dev.annoop.internal.RowRules;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.PlainTypes;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;

/** Checks that the attributes of a {@code @Column} fit its field. */
final class ColumnChecks {
  private static final String NUMBER =
      "java\\.(math\\.BigDecimal|lang\\.(Byte|Short|Integer|Long|Float|Double))";

  private ColumnChecks() {}

  /** The {@code leaf} is the name of the field's class, or that of its innermost elements. */
  static Optional<String> fault(RowModel.Field field, String leaf) {
    if (field.has("optional") && field.type().isPrimitive()) {
      return Optional.of("is optional, but a primitive cannot be null. Use its box");
    }
    int precision = field.attribute("precision", Integer.class).orElse(RowRules.MOST_DIGITS);
    int scale = field.attribute("scale", Integer.class).orElse(0);
    boolean nanos = PlainTypes.TIMES.contains(leaf) && precision == 9;
    if (leaf.equals(PlainTypes.DECIMAL)) {
      if (precision < 1 || precision > RowRules.MOST_DIGITS || scale < 0 || scale > precision) {
        return Optional.of(
            "needs a precision from 1 to "
                + RowRules.MOST_DIGITS
                + ", and a scale from 0 to that. Change them");
      }
    } else if (field.has("scale") || (field.has("precision") && !nanos)) {
      return Optional.of(
          "has a precision or scale, which only a BigDecimal takes, or a time as precision = 9."
              + " Remove it");
    }
    if (field.has("decimalComma") && !field.type().box().toString().matches(NUMBER)) {
      return Optional.of("has decimalComma, which only a number takes. Remove it");
    }
    if ((field.has("json") || field.has("rest"))
        && !(field.has("json") ? leaf : field.type().toString()).equals("java.lang.String")) {
      return Optional.of("has json or rest, which only a String takes. Change its type");
    }
    if (field.has("json") && (field.has("rest") || field.classes().size() > 1)) {
      return Optional.of("has json, which cannot go with rest, a list or a map. Remove one");
    }
    return field.attribute("pattern", String.class).flatMap(text -> patternFault(text, leaf));
  }

  private static Optional<String> patternFault(String pattern, String leaf) {
    if (pattern.startsWith("epoch")) {
      return leaf.equals("java.time.Instant") && RowRules.epochDigits(pattern) >= 0
          ? Optional.empty()
          : Optional.of(
              "counts from 1970, which needs an Instant with epoch-seconds, epoch-millis or"
                  + " epoch-micros. Change it");
    }
    if (!PlainTypes.TIMES.contains(leaf) && !leaf.equals(PlainTypes.DATE)) {
      return Optional.of("has a pattern, which only a date or time takes. Remove it");
    }
    String letters = pattern.replaceAll("'[^']*'", "");
    if (letters.matches(".*[hK].*") && !letters.matches(".*[aBHk].*")) {
      return Optional.of(
          "has a pattern with the hours 1 to 12, but no AM or PM. Write HH, or add a");
    }
    try {
      // Writing and reading a value shows a pattern that lacks the day, or has YYYY for yyyy.
      DateTimeFormatter formatter = RowRules.formatter(pattern);
      TemporalAccessor parsed = formatter.parse(formatter.format(sample(leaf)));
      Object unused = leaf.endsWith("LocalTime") ? LocalTime.from(parsed) : LocalDate.from(parsed);
      return Optional.empty();
    } catch (IllegalArgumentException | DateTimeException e) {
      return Optional.of(
          "has a pattern that cannot write its type and read it back ("
              + e.getMessage()
              + "). Write one such as dd/MM/yyyy");
    }
  }

  private static TemporalAccessor sample(String type) {
    ZonedDateTime sample = ZonedDateTime.of(2027, 11, 23, 14, 5, 6, 0, ZoneOffset.UTC);
    return switch (type) {
      case "java.time.Instant" -> sample;
      case "java.time.LocalTime" -> sample.toLocalTime();
      case "java.time.LocalDateTime" -> sample.toLocalDateTime();
      default -> sample.toLocalDate();
    };
  }
}
