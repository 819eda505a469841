package dev.annoop.internal;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One entry of {@code @PartitionBy}: a field, or one of Iceberg's transforms of a field. */
public final class PartitionTerm {

  /** Spark also writes the units of time in the plural. */
  private static final Pattern TRANSFORM =
      Pattern.compile(
          "(?i)\\s*(?:(year|month|day|hour)s?\\s*\\(|(bucket|truncate)\\s*\\(\\s*(\\d{1,9})\\s*,)\\s*([^\\s()]+)\\s*\\)\\s*");

  private static final String WHOLE = "(?i)(java\\.lang\\.)?(byte|short|int|integer|long)";
  private static final String INEXACT = "(?i)(java\\.lang\\.)?(boolean|float|double)";
  private static final String TIMESTAMP = "java\\.time\\.(LocalDateTime|Instant)";

  /** The field's name in Java. */
  public final String field;

  /** Such as {@code day} or {@code bucket}. It is empty for the field's own value. */
  public final String transform;

  /** The number of buckets, or the width to truncate to. */
  public final int size;

  private PartitionTerm(String field, String transform, int size) {
    this.field = field;
    this.transform = transform;
    this.size = size;
  }

  /** A text that is no transform is taken for a field's name. */
  public static PartitionTerm of(String text) {
    Matcher parts = TRANSFORM.matcher(text);
    if (!parts.matches()) {
      return new PartitionTerm(text, "", 0);
    }
    boolean sized = parts.group(1) == null;
    return new PartitionTerm(
        parts.group(4),
        parts.group(sized ? 2 : 1).toLowerCase(Locale.ROOT),
        sized ? Integer.parseInt(parts.group(3)) : 0);
  }

  public boolean isIdentity() {
    return transform.isEmpty();
  }

  /** Why the transform cannot take a field of the class with this name, to follow "which". */
  Optional<String> fault(String type) {
    switch (transform) {
      case "bucket":
        return unless(
            size > 0 && !type.matches(INEXACT),
            "a count above 0, and a field that is no boolean, float or double");
      case "truncate":
        return unless(
            size > 0
                && (type.matches(WHOLE)
                    || type.matches("java\\.(lang\\.String|math\\.BigDecimal)")),
            "a width above 0, and a whole number, a decimal or a String");
      case "hour":
        return unless(type.matches(TIMESTAMP), "an Instant or a LocalDateTime");
      default:
        return unless(
            type.matches(TIMESTAMP) || type.equals("java.time.LocalDate"),
            "an Instant, a LocalDateTime or a LocalDate");
    }
  }

  private static Optional<String> unless(boolean fits, String needed) {
    return fits ? Optional.empty() : Optional.of("needs " + needed + ". Change it");
  }
}
