package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.Times;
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
 * The calendar and the zone that a file's metadata gives, and the dates and times that its writer
 * meant by them. Spark before 3.0, Spark in its legacy mode and Hive count old dates in the Julian
 * calendar. Hive stores a clock's reading as the instant that it was in the writer's zone.
 */
public final class WritersCalendar {
  /**
   * Spark knows a file's calendar only by this entry, and Spark 3 fails on an old date in a file
   * that lacks it. So Annoop's files with dates name the version from which on all is Gregorian.
   */
  public static final String SPARKS_VERSION = "org.apache.spark.version";

  public static final String GREGORIAN_SPARK = "3.1.0";

  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /** Before this, {@link TimeZone} differs from java.time in the offsets of zones. */
  public static final Instant AGREED = Instant.parse("1900-01-01T00:00:00Z");

  private final boolean julianDates;
  private final boolean julianInt96;
  private final @Nullable String zone;
  private final @Nullable String hivesZone;

  /** Whether Hive took the zone's offsets from {@link TimeZone}, which has no local mean time. */
  private final boolean hivesOldOffsets;

  /**
   * Iceberg's readers and its bounds take a table's values as they are stored, whoever has written
   * its files.
   */
  public static WritersCalendar of(Function<String, @Nullable String> metadata, boolean inTable) {
    return new WritersCalendar(inTable ? key -> null : metadata);
  }

  private WritersCalendar(Function<String, @Nullable String> metadata) {
    String spark = metadata.apply(SPARKS_VERSION);
    julianDates =
        metadata.apply("org.apache.spark.legacyDateTime") != null
            || (spark != null && spark.compareTo("3.0") < 0)
            || "false".equals(metadata.apply("writer.date.proleptic"))
            || "false".equals(metadata.apply("writer.proleptic"));
    julianInt96 =
        metadata.apply("org.apache.spark.legacyINT96") != null
            || (spark != null && spark.compareTo("3.1") < 0);
    zone = metadata.apply("org.apache.spark.timeZone");
    hivesZone = metadata.apply("writer.time.zone");
    hivesOldOffsets = "true".equals(metadata.apply("writer.zone.conversion.legacy"));
  }

  /** Whether stored dates and times are what they seem. */
  public boolean isProleptic() {
    return !julianDates;
  }

  public LocalDate date(int days) {
    return julianDates && days < FIRST_GREGORIAN_DAY
        ? asWritten(TimeUnit.DAYS.toMillis(days), "UTC").toLocalDate()
        : LocalDate.ofEpochDay(days);
  }

  /** From a count since 1970. */
  public Object time(long ticks, long perSecond, boolean instant) {
    Instant time =
        Instant.ofEpochSecond(
            Math.floorDiv(ticks, perSecond),
            Math.floorMod(ticks, perSecond) * (1_000_000_000 / perSecond));
    if (!instant) {
      return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    }
    return julianDates ? rebased(time) : time;
  }

  /** Avro's {@code timestamp-millis}, the one type that Hive writes its times in. */
  public Object millis(long ticks) {
    return hivesZone == null
        ? time(ticks, 1000, true)
        : ofHive(Instant.ofEpochMilli(ticks), hivesZone, julianDates);
  }

  public Object int96(Instant time) {
    if (hivesZone != null) {
      return ofHive(time, hivesZone, true);
    }
    Object meant = julianInt96 ? rebased(time) : time;
    return meant instanceof Instant ? Times.Either.inUtc((Instant) meant) : meant;
  }

  private Object ofHive(Instant stored, String zoneName, boolean julian) {
    ZoneId writers = ZoneId.of(zoneName, ZoneId.SHORT_IDS);
    if (!hivesOldOffsets && !stored.isBefore(AGREED)) {
      return new Times.Either(stored, LocalDateTime.ofInstant(stored, writers));
    }
    Instant shifted =
        stored.plusMillis(
            hivesOldOffsets
                ? TimeZone.getTimeZone(writers).getOffset(stored.toEpochMilli())
                : 1000L * writers.getRules().getOffset(stored).getTotalSeconds());
    LocalDateTime local =
        julian
            ? asWritten(shifted.toEpochMilli(), "UTC")
                .withNano(stored.get(ChronoField.NANO_OF_SECOND))
            : LocalDateTime.ofInstant(shifted, ZoneOffset.UTC);
    return new Times.Either(
        stored.isBefore(AGREED) ? local.atZone(writers).toInstant() : stored, local);
  }

  private Object rebased(Instant time) {
    if (!time.isBefore(AGREED)) {
      return time;
    }
    return zone == null
        ? new Converter.Fault(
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
