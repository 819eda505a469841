package dev.annoop.runtime.internal.spi.row;

import static java.util.stream.Collectors.toList;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fits dates and times to fields, and gives them the forms that files hold. */
public final class Times {
  /** A timestamp that could be an instant or a local time, as Parquet's INT96 can. */
  public static final class Either {
    final Instant instant;
    final LocalDateTime local;

    public Either(Instant instant, LocalDateTime local) {
      this.instant = instant;
      this.local = local;
    }

    public static Either inUtc(Instant instant) {
      return new Either(instant, LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    }

    @Override
    public String toString() {
      return instant.toString();
    }
  }

  private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
  private static final String NAMED_MONTH = "(?<month>[a-z]{3,9})\\.?";
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?";
  private static final String TIME_OF_DAY =
      "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?(?:\\h?(?<half>[ap])m)?";
  private static final String CLOCK =
      "(?:(?:T|,? +)" + TIME_OF_DAY + " ?(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d){0,2})?)?";
  private static final Pattern TIME_ALONE = Pattern.compile(TIME_OF_DAY, Pattern.CASE_INSENSITIVE);

  /** The spellings that cannot be mistaken. */
  private static final List<Pattern> SPELLINGS =
      Stream.of(
              "(?<year>\\d{4}|[+-]\\d{4,9})[-/.](?<month>\\d{1,2}|[a-z]{3,9})[-/.]" + DAY,
              "(?<year>(?:19|20)\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)",
              WEEKDAY + DAY + "\\.?[-/ ]?" + NAMED_MONTH + ",?[-/ ]?(?<year>\\d{4})",
              WEEKDAY + NAMED_MONTH + "[-/ ]" + DAY + "(?:, ?|[-/ ])(?<year>\\d{4})")
          .map(date -> Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE))
          .collect(toList());

  private Times() {}

  static @Nullable Object convert(DataType type, Object raw) {
    if (type.epochDigits >= 0 && (raw instanceof Number || raw instanceof String)) {
      return sinceEpoch(
          Numbers.decimal(raw instanceof String ? ((String) raw).trim() : raw)
              .movePointLeft(type.epochDigits));
    }
    Object time = raw;
    if (raw instanceof String) {
      String text = ((String) raw).trim();
      time = type.pattern != null ? parse(type.pattern, text, type.kind) : parse(text);
    }
    if (time instanceof Either) {
      time = type.kind == Kind.INSTANT ? ((Either) time).instant : ((Either) time).local;
    }
    if (time instanceof LocalDate && type.kind == Kind.DATE_TIME) {
      return ((LocalDate) time).atStartOfDay();
    }
    if (time instanceof LocalDateTime
        && type.kind == Kind.DATE
        && ((LocalDateTime) time).toLocalTime().equals(LocalTime.MIDNIGHT)) {
      return ((LocalDateTime) time).toLocalDate();
    }
    return type.javaClass.isInstance(time) ? time : null;
  }

  private static Instant sinceEpoch(BigDecimal seconds) {
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    return Instant.ofEpochSecond(
        whole.longValueExact(), seconds.subtract(whole).movePointRight(9).longValueExact());
  }

  /** The instant, or the text itself if it is no time without a zone. */
  public static Object inUtcUnlessZoned(String text) {
    try {
      Object time = parse(text);
      return time instanceof LocalDateTime
          ? ((LocalDateTime) time).toInstant(ZoneOffset.UTC)
          : text;
    } catch (DateTimeException e) {
      return text;
    }
  }

  private static @Nullable Object parse(DateTimeFormatter pattern, String text, Kind kind) {
    TemporalAccessor parsed = pattern.parse(text);
    LocalTime clock = parsed.query(TemporalQueries.localTime());
    if (kind == Kind.TIME) {
      return clock;
    }
    if (clock == null
        && (parsed.isSupported(ChronoField.HOUR_OF_AMPM)
            || parsed.isSupported(ChronoField.MINUTE_OF_HOUR))) {
      // The pattern has hh, and no a.
      return null;
    }
    LocalDateTime local = LocalDate.from(parsed).atTime(clock == null ? LocalTime.MIDNIGHT : clock);
    ZoneId zone = parsed.query(TemporalQueries.zone());
    if (zone != null) {
      ZoneId meant =
          parsed.isSupported(ChronoField.OFFSET_SECONDS)
              ? ZoneOffset.from(parsed)
              : ZoneNames.in(text, zone, local.toInstant(ZoneOffset.UTC));
      return meant == null ? null : local.atZone(meant).toInstant();
    }
    return kind == Kind.INSTANT ? local.toInstant(ZoneOffset.UTC) : local;
  }

  private static @Nullable Object parse(String text) {
    for (Pattern spelling : SPELLINGS) {
      Matcher parts = spelling.matcher(text);
      if (parts.matches()) {
        LocalDate date =
            LocalDate.of(number(parts, "year"), month(parts.group("month")), number(parts, "day"));
        return parts.group("hour") == null ? date : withClock(date, parts);
      }
    }
    Matcher alone = TIME_ALONE.matcher(text);
    if (alone.matches()) {
      return clock(alone);
    }
    // The first and the last year of Instant are beyond LocalDate.
    return Instant.parse(text);
  }

  private static LocalTime clock(Matcher parts) {
    int hour = number(parts, "hour");
    if (parts.group("half") != null) {
      hour =
          ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
              + (parts.group("half").equalsIgnoreCase("p") ? 12 : 0);
    }
    String fraction = parts.group("fraction");
    return LocalTime.of(
        hour,
        number(parts, "minute"),
        number(parts, "second"),
        fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9)));
  }

  private static Object withClock(LocalDate date, Matcher parts) {
    LocalDateTime local = date.atTime(clock(parts));
    String zone = parts.group("zone");
    if (zone == null) {
      return local;
    }
    return local.toInstant(
        Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone));
  }

  private static int number(Matcher parts, String name) {
    return parts.group(name) == null ? 0 : Integer.parseInt(parts.group(name));
  }

  private static int month(String text) {
    return Character.isDigit(text.charAt(0))
        ? Integer.parseInt(text)
        : Arrays.stream(Month.values())
            .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
            .mapToInt(Month::getValue)
            .findFirst()
            .orElse(0);
  }

  /** Says why a text does not fit its field. It follows the field's description in a message. */
  static String advice(DataType type, String text) {
    if (type.column.pattern().isEmpty()
        && type.kind == Kind.INSTANT
        && text.matches("-?\\d+(\\.\\d+)?")) {
      return ". If it counts from 1970, give the field @Column(pattern = \"epoch-seconds\"), or"
          + " epoch-millis or epoch-micros";
    }
    if (!type.column.pattern().isEmpty()) {
      return " in the pattern "
          + type.column.pattern()
          + (type.column.pattern().contains("z")
              ? ". A zone such as BST, CST or IST has several meanings, so read it as a String"
              : "");
    }
    if (type.kind == Kind.TIME) {
      return ". Unless it is written as 14:05, 14:05:06.7 or 2:05 PM, give the field a"
          + " @Column(pattern = ...)";
    }
    if (SPELLINGS.stream().noneMatch(spelling -> spelling.matcher(text).matches())) {
      return ". Unless it has a year of four digits, first or with a month's name, give the field a"
          + " @Column(pattern = ...)";
    }
    try {
      if (parse(text) instanceof Instant) {
        return ". It has a zone, so make the field an Instant";
      }
      return type.kind == Kind.DATE
          ? ". It has a time of day, so make the field a LocalDateTime"
          : ". It has no zone. Make the field a LocalDateTime, or give it a @Column(pattern ="
              + " ...) to read it as UTC";
    } catch (DateTimeException e) {
      return ". There is no such day or time";
    }
  }

  static String text(DataType type, Object time) {
    if (type.epochDigits >= 0) {
      Instant instant = (Instant) time;
      return BigDecimal.valueOf(instant.getEpochSecond())
          .add(BigDecimal.valueOf(instant.getNano(), 9))
          .movePointRight(type.epochDigits)
          .stripTrailingZeros()
          .toPlainString();
    }
    if (type.pattern != null) {
      TemporalAccessor value =
          time instanceof Instant
              ? ((Instant) time).atZone(ZoneOffset.UTC)
              : (TemporalAccessor) time;
      String text = type.pattern.format(value);
      // Two digits stand for a year of this century.
      int year = time instanceof LocalTime ? 2000 : value.get(ChronoField.YEAR);
      if (year / 100 != 20 && LocalDate.from(type.pattern.parse(text)).getYear() != year) {
        throw new IllegalArgumentException(
            time
                + " would be read back from "
                + text
                + " as another year. Write yyyy in the pattern.");
      }
      return text;
    }
    // Its own toString() drops the seconds when they are 0.
    return time instanceof LocalDateTime
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) time)
        : Converter.plainText(time);
  }

  /** A time of day counts from midnight, and the others from 1970. */
  private static Instant sinceStart(Object time) {
    if (time instanceof Instant) {
      return (Instant) time;
    }
    return time instanceof LocalTime
        ? Instant.ofEpochSecond(0, ((LocalTime) time).toNanoOfDay())
        : ((LocalDateTime) time).toInstant(ZoneOffset.UTC);
  }

  /** As Avro and Parquet hold a date or a time. */
  static long ticks(DataType type, Object value) {
    try {
      if (type.kind == Kind.DATE) {
        return Math.toIntExact(((LocalDate) value).toEpochDay());
      }
      Instant time = sinceStart(value);
      long nanosPerTick = type.keepsNanos() ? 1 : 1000;
      if (time.getNano() % nanosPerTick != 0) {
        throw new IllegalArgumentException(
            value
                + " is finer than the microseconds that the file holds. Use"
                + " truncatedTo(ChronoUnit.MICROS), or @Column(precision = 9).");
      }
      return Math.addExact(
          Math.multiplyExact(time.getEpochSecond(), 1_000_000_000 / nanosPerTick),
          time.getNano() / nanosPerTick);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(value + " is too far from 1970 for the file to hold.", e);
    }
  }

  /** From a count since midnight. */
  public static Object timeOfDay(long ticks, long perSecond) {
    return ticks >= 0 && ticks < 24 * 3600 * perSecond
        ? LocalTime.ofNanoOfDay(ticks * (1_000_000_000 / perSecond))
        : new Converter.Fault("the time is not within a day");
  }
}
