package dev.annoop.packaged;

import dev.annoop.Column;
import dev.annoop.Row;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A field of every scalar type, each of which tells one item from the others. */
@Row
@SuppressWarnings("ArrayRecordComponent")
record Item(
    int id,
    boolean truth,
    byte tiny,
    short small,
    Long large,
    float single,
    double real,
    char letter,
    String text,
    byte[] bytes,
    @Column(precision = 9, scale = 2) BigDecimal price,
    @Column(precision = 30, scale = 2) BigDecimal fortune,
    DayOfWeek weekday,
    UUID uuid,
    LocalDate day,
    LocalTime time,
    LocalDateTime clock,
    Instant instant) {
  /** Every kind of nesting. */
  @Row
  record Nested(Item item, List<Item> list, Map<String, Item> map) {}

  /** A condition for each field, which of the items 0 to 6 only item 1 meets. */
  static final List<String> ONLY_FIRST =
      List.of(
          "id = 1",
          "truth = true",
          "tiny = 1",
          "small in 1,9",
          "large = 1",
          "single = 1.5",
          "real = 1.5",
          "letter = b",
          "text = é1",
          "bytes = AQ==",
          "price = 0.01",
          "fortune = 0.01",
          "weekday = TUESDAY",
          "uuid = 00000000-0000-0000-0000-000000000001",
          "day = 2027-01-02",
          "time = 01:00",
          "clock = 2027-01-01T01:00",
          "instant = 2027-01-01T00:00:01Z");

  static Item of(int id) {
    return new Item(
        id,
        id == 1,
        (byte) id,
        (short) id,
        id == 2 ? null : (long) id,
        id + 0.5f,
        id + 0.5,
        (char) ('a' + id),
        "é" + id,
        new byte[] {(byte) id},
        BigDecimal.valueOf(id, 2),
        BigDecimal.valueOf(id, 2),
        DayOfWeek.of(id + 1),
        new UUID(0, id),
        LocalDate.of(2027, 1, 1 + id),
        LocalTime.of(id, 0),
        LocalDateTime.of(2027, 1, 1, id, 0),
        Instant.parse("2027-01-01T00:00:00Z").plusSeconds(id));
  }

  /** Equal only for equal items, which {@code equals} is not with an array. */
  @Override
  public String toString() {
    return Arrays.deepToString(
        new Object[] {
          id, truth, tiny, small, large, single, real, letter, text, bytes, price, fortune, weekday,
          uuid, day, time, clock, instant
        });
  }
}
