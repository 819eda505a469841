package dev.annoop.runtime.internal.spi.format;

import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** What Spark means by a column that the file's format calls a plain number. */
public final class SparkTypes {
  /** The attribute of a column in ORC or Avro that names Spark's own type. */
  public static final String KEY = "spark.sql.catalyst.type";

  private SparkTypes() {}

  /**
   * Gives the numbers in which Spark stores an interval as ISO 8601 text, such as {@code PT26H} or
   * {@code P1Y2M}. Null for any other of Spark's types.
   */
  public static @Nullable LongFunction<String> interval(@Nullable String sparkType) {
    if (sparkType == null || !sparkType.startsWith("interval ")) {
      return null;
    }
    return sparkType.endsWith("year") || sparkType.endsWith("month")
        ? months -> Period.ofMonths(Math.toIntExact(months)).normalized().toString()
        : micros -> Duration.of(micros, ChronoUnit.MICROS).toString();
  }
}
