package dev.annoop.runtime.internal.row;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Spark before 3.0, Spark in its legacy mode, and some Hive count old dates in the Julian calendar.
 * Their files say so, and this gives the dates that they meant.
 */
public final class OldCalendar {
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /** Before this, the old classes also differ from java.time in the offsets of zones. */
  private static final Instant AGREED = Instant.parse("1900-01-01T00:00:00Z");

  private final boolean dates;
  private final boolean int96;
  private final @Nullable String zone;

  public OldCalendar(Function<String, @Nullable String> metadata) {
    String spark = metadata.apply("org.apache.spark.version");
    dates =
        metadata.apply("org.apache.spark.legacyDateTime") != null
            || (spark != null && spark.compareTo("3.0") < 0)
            || "false".equals(metadata.apply("writer.date.proleptic"));
    int96 =
        metadata.apply("org.apache.spark.legacyINT96") != null
            || (spark != null && spark.compareTo("3.1") < 0);
    zone = metadata.apply("org.apache.spark.timeZone");
  }

  public LocalDate date(int days) {
    return dates && days < FIRST_GREGORIAN_DAY
        ? asWritten(TimeUnit.DAYS.toMillis(days), "UTC").toLocalDate()
        : LocalDate.ofEpochDay(days);
  }

  /** From a count since 1970. */
  public Object time(long ticks, long perSecond, boolean instant) {
    Instant time =
        Instant.ofEpochSecond(
            Math.floorDiv(ticks, perSecond),
            Math.floorMod(ticks, perSecond) * (1_000_000_000 / perSecond));
    return !instant ? LocalDateTime.ofInstant(time, ZoneOffset.UTC) : dates ? rebased(time) : time;
  }

  public Object int96(Instant time) {
    Object meant = int96 ? rebased(time) : time;
    return meant instanceof Instant ? new Times.Either((Instant) meant) : meant;
  }

  private Object rebased(Instant time) {
    if (!time.isBefore(AGREED)) {
      return time;
    }
    return zone == null
        ? new Fit.Fault(
            "the file counts times before 1900 in the old calendar, and does not say in which zone")
        : asWritten(time.toEpochMilli(), zone)
            .withNano(time.get(ChronoField.NANO_OF_SECOND))
            .atZone(ZoneId.of(zone, ZoneId.SHORT_IDS))
            .toInstant();
  }

  private static LocalDateTime asWritten(long millis, String zone) {
    Calendar old = new GregorianCalendar(TimeZone.getTimeZone(ZoneId.of(zone, ZoneId.SHORT_IDS)));
    old.setTimeInMillis(millis);
    int year =
        old.get(Calendar.ERA) == GregorianCalendar.BC
            ? 1 - old.get(Calendar.YEAR)
            : old.get(Calendar.YEAR);
    // The old calendar has leap days that the new one lacks.
    return LocalDateTime.of(
            year,
            old.get(Calendar.MONTH) + 1,
            1,
            old.get(Calendar.HOUR_OF_DAY),
            old.get(Calendar.MINUTE),
            old.get(Calendar.SECOND))
        .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1L);
  }
}
