package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says how a field of a {@link Row} is stored in files. */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.FIELD)
public @interface Column {
  /** The column's name; by default the field's. */
  String name() default "";

  /**
   * Names that the column had earlier. A file that lacks the column is read by one of these, and an
   * Iceberg table's column of such a name is renamed when the row is written to it.
   */
  String[] aliases() default {};

  /** Whether a file may lack the column, which then gives null. */
  boolean optional() default false;

  /**
   * For a date or time as text, a pattern of {@link java.time.format.DateTimeFormatter}. For an
   * {@code Instant} as a number, {@code epoch-seconds}, {@code epoch-millis} or {@code
   * epoch-micros}.
   */
  String pattern() default "";

  /** A decimal's most digits, or 9 for a time that Avro and Parquet are to hold in nanoseconds. */
  int precision() default -1;

  /** A decimal's digits after the point. Avro, Parquet and ORC output needs it. */
  int scale() default -1;

  /**
   * Whether CSV, TSV and other delimited text have this number with a decimal comma. Input may also
   * have points between thousands, as in {@code 1.234,5}.
   */
  boolean decimalComma() default false;

  /** Whether this {@code String} holds any JSON value, as its text. */
  boolean json() default false;

  /**
   * Whether this {@code String} holds the keys or cells that no other field has taken, as a JSON
   * object. JSON output spreads them again.
   */
  boolean rest() default false;
}
