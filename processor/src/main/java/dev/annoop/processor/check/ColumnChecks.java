package dev.annoop.processor.check;

import dev.annoop.internal.RowRules;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.PlainTypes;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;

/** Checks that the attributes of a {@code @Column} fit its field. */
final class ColumnChecks {
  private ColumnChecks() {}

  /** Takes the name of the type that is left inside all lists and maps. */
  static Optional<String> fault(RowModel.Field field, String leaf) {
    boolean time = PlainTypes.TIMES.contains(leaf);
    if (field.has("optional") && field.type().isPrimitive()) {
      return Optional.of("is optional, but a primitive cannot be null. Use its box");
    }
    if (leaf.equals(PlainTypes.DECIMAL)) {
      int precision = field.attribute("precision", Integer.class).orElse(RowRules.MOST_DIGITS);
      int scale = field.attribute("scale", Integer.class).orElse(0);
      if (precision < 1 || precision > RowRules.MOST_DIGITS || scale < 0 || scale > precision) {
        return Optional.of(
            "needs a precision from 1 to "
                + RowRules.MOST_DIGITS
                + ", and a scale from 0 to that. Change them");
      }
    } else if (field.has("scale")
        || field
            .attribute("precision", Integer.class)
            .filter(digits -> !time || digits != 9)
            .isPresent()) {
      return Optional.of(
          "has a precision or scale, which only a BigDecimal takes, or a time as precision = 9."
              + " Remove it");
    }
    if (field.has("decimalComma")
        && !field
            .type()
            .box()
            .toString()
            .matches("java\\.(math\\.BigDecimal|lang\\.(Byte|Short|Integer|Long|Float|Double))")) {
      return Optional.of("has decimalComma, which only a number takes. Remove it");
    }
    if ((field.has("json") || field.has("rest"))
        && !(field.has("json") ? leaf : field.type().toString()).equals("java.lang.String")) {
      return Optional.of("has json or rest, which only a String takes. Change its type");
    }
    if (field.has("json") && (field.has("rest") || field.classes().size() > 1)) {
      return Optional.of("has json, which cannot go with rest, a list or a map. Remove one");
    }
    if (field
        .attribute("pattern", String.class)
        .filter(pattern -> pattern.startsWith("epoch"))
        .isPresent()) {
      return leaf.equals("java.time.Instant")
              && RowRules.epochDigits(field.attribute("pattern", String.class).orElseThrow()) >= 0
          ? Optional.empty()
          : Optional.of(
              "counts from 1970, which needs an Instant with epoch-seconds, epoch-millis or"
                  + " epoch-micros. Change it");
    }
    if (field.has("pattern") && !time && !leaf.equals(PlainTypes.DATE)) {
      return Optional.of("has a pattern, which only a date or time takes. Remove it");
    }
    String letters = field.attribute("pattern", String.class).orElse("").replaceAll("'[^']*'", "");
    if (letters.matches(".*[hK].*") && !letters.matches(".*[aBHk].*")) {
      return Optional.of(
          "has a pattern with the hours 1 to 12, but no AM or PM. Write HH, or add a");
    }
    try {
      // Writing and reading a value shows a pattern that lacks the day, or has YYYY for yyyy.
      field
          .attribute("pattern", String.class)
          .map(RowRules::formatter)
          .ifPresent(
              pattern -> {
                ZonedDateTime sample = ZonedDateTime.of(2027, 11, 23, 14, 5, 6, 0, ZoneOffset.UTC);
                Object unused =
                    leaf.endsWith("LocalTime")
                        ? LocalTime.from(pattern.parse(pattern.format(sample.toLocalTime())))
                        : LocalDate.from(
                            pattern.parse(
                                pattern.format(
                                    leaf.endsWith("Instant")
                                        ? sample
                                        : time ? sample.toLocalDateTime() : sample.toLocalDate())));
              });
      return Optional.empty();
    } catch (IllegalArgumentException | DateTimeException e) {
      return Optional.of(
          "has a pattern that cannot write its type and read it back ("
              + e.getMessage()
              + "). Write one such as dd/MM/yyyy");
    }
  }
}
