package dev.annoop.harness;

import static java.util.stream.Collectors.joining;

import dev.annoop.harness.Everything.Colour;
import dev.annoop.harness.Everything.Flat;
import dev.annoop.harness.Everything.Point;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded rows, thick with nulls, ties and extremes. */
public final class Samples {
  private final Random random;

  /** Whether to keep to what every file format can hold. */
  private final boolean storable;

  public Samples(long seed, boolean storable) {
    this.random = new Random(seed);
    this.storable = storable;
  }

  @SafeVarargs
  private <T> T any(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private <T> T orNull(T value) {
    return random.nextInt(6) == 0 ? null : value;
  }

  private long whole() {
    return any(
        0L,
        -1L,
        1L,
        255L,
        256L,
        -256L,
        -257L,
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        random.nextLong() >> random.nextInt(64));
  }

  private double real() {
    return any(
        0.0,
        -0.0,
        1.0,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.MIN_VALUE,
        -Double.MAX_VALUE,
        random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30));
  }

  private String text() {
    return Stream.generate(
            () ->
                any(
                    "a",
                    "b",
                    "\0",
                    "\1",
                    " ",
                    ",",
                    ";",
                    "\t",
                    "\"",
                    "\n",
                    "\r",
                    "\\",
                    "é",
                    "\uFEFF",
                    "\uFFFD",
                    "\uFFFF",
                    "😀",
                    storable ? "=" : "\uD83Dx",
                    "x".repeat(random.nextInt(9) == 0 ? 300 : 1)))
        .limit(random.nextInt(4))
        .collect(joining());
  }

  private BigDecimal decimal() {
    return storable
        ? BigDecimal.valueOf(whole(), 4)
        : BigDecimal.valueOf(
            any(whole(), 10L, 100L, -10L, -100L),
            any(0, 1, 2, -3, 40, Integer.MAX_VALUE, Integer.MIN_VALUE + 50));
  }

  private Instant instant() {
    return Instant.ofEpochSecond(
        random.nextLong(-70_000_000_000L, 300_000_000_000L),
        random.nextInt(1_000_000) * 1000L + (storable ? 0 : random.nextInt(2)));
  }

  public Flat flat() {
    byte[] bytes = new byte[random.nextInt(4)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = any(0, 1, 2, -1, 127).byteValue();
    }
    return new Flat(
        random.nextBoolean(),
        (byte) whole(),
        (short) whole(),
        any((int) whole(), Integer.MIN_VALUE),
        whole(),
        (float) real(),
        real(),
        any('a', ' ', '\0', ',', '\uFFFF'),
        orNull(random.nextBoolean()),
        orNull(whole()),
        orNull(real()),
        orNull(text()),
        orNull(bytes),
        orNull(decimal()),
        orNull(any(Colour.values())),
        orNull(new UUID(whole(), whole())),
        orNull(
            storable
                ? LocalDate.ofInstant(instant(), ZoneOffset.UTC)
                : any(LocalDate.MIN, LocalDate.MAX, LocalDate.EPOCH)),
        orNull(
            storable || random.nextBoolean()
                ? LocalDateTime.ofInstant(instant(), ZoneOffset.UTC)
                : any(LocalDateTime.MIN, LocalDateTime.MAX)),
        orNull(storable ? instant() : any(Instant.MIN, Instant.MAX, instant())));
  }

  private Point point() {
    return orNull(
        new Point(
            orNull(any(0L, 1L, -300L)),
            orNull(BigDecimal.valueOf(any(-15, 0, 10), storable ? 1 : random.nextInt(2)))));
  }

  private <T> List<T> list(Supplier<T> element) {
    return orNull(Stream.generate(() -> orNull(element.get())).limit(random.nextInt(3)).toList());
  }

  public Everything everything() {
    Map<String, Point> points = new HashMap<>();
    for (int left = random.nextInt(3); left > 0; left--) {
      points.put(text(), point());
    }
    return new Everything(
        orNull(flat()),
        list(this::text),
        list(() -> list(() -> random.nextInt(2))),
        orNull(points),
        point());
  }

  /** Text that is equal only for equal values, which {@code equals} is not for arrays. */
  public static String show(Object value) {
    if (value instanceof Record) {
      return fields(value).stream().map(Samples::show).collect(joining(", ", "(", ")"));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Samples::show).toList().toString();
    }
    if (value instanceof Map<?, ?> map) {
      return new TreeMap<>(map)
          .entrySet().stream()
              .map(entry -> show(entry.getKey()) + "=" + show(entry.getValue()))
              .collect(joining(", ", "{", "}"));
    }
    return value instanceof byte[] bytes
        ? Arrays.toString(bytes)
        : value instanceof String ? "'" + value + "'" : String.valueOf(value);
  }

  public static List<Object> fields(Object row) {
    List<Object> values = new ArrayList<>();
    try {
      for (java.lang.reflect.RecordComponent field : row.getClass().getRecordComponents()) {
        values.add(field.getAccessor().invoke(row));
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(row.getClass().getName(), e);
    }
    return values;
  }
}
