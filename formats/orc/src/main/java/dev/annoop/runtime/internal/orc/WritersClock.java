package dev.annoop.runtime.internal.orc;

import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.TimeZone;

/**
 * The clock by which a stripe's {@code timestamp} columns were written. They count the seconds
 * since that clock showed the start of 2015. The library turns them into the clock's readings, but
 * those repeat for an hour when summer time ends. So it is told that the clock has always kept its
 * offset of 2015, and this class takes the times that it then gives.
 */
final class WritersClock {
  static final WritersClock UTC = new WritersClock("UTC");

  private final ZoneId zone;
  private final TimeZone writersRules;
  private final ZoneOffset offset;
  private final boolean fixed;

  WritersClock(String zoneName) {
    zone = ZoneId.of(zoneName, ZoneId.SHORT_IDS);
    writersRules = TimeZone.getTimeZone(zone);
    offset = zone.getRules().getOffset(LocalDateTime.of(2015, 1, 1, 0, 0));
    fixed = zone.getRules().isFixedOffset();
  }

  /** The zone to give the library. */
  String fixedZone() {
    return TimeZone.getTimeZone(offset).getID();
  }

  Instant instant(Instant read) {
    Instant stored = read.minusSeconds(offset.getTotalSeconds());
    return fixed || !stored.isBefore(WritersCalendar.AGREED)
        ? stored
        : reading(read).atZone(zone).toInstant();
  }

  LocalDateTime reading(Instant read) {
    if (fixed) {
      return LocalDateTime.ofInstant(read, ZoneOffset.UTC);
    }
    Instant stored = read.minusSeconds(offset.getTotalSeconds());
    return LocalDateTime.ofInstant(
        stored.plusMillis(writersRules.getOffset(stored.toEpochMilli())), ZoneOffset.UTC);
  }
}
