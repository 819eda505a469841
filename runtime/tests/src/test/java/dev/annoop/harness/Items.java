package dev.annoop.harness;

import dev.annoop.Column;
import dev.annoop.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A few rows, flat and nested, whose values the tests spell out. */
public final class Items {
  @Row
  public record Item(
      int id,
      long big,
      double ratio,
      Boolean flag,
      String text,
      @Column(precision = 12, scale = 3) BigDecimal price,
      LocalDate born,
      LocalDateTime clock,
      Instant seen) {}

  @Row
  public record Nest(int id, List<String> tags, Map<String, Integer> counts, Item item) {}

  public static final List<Item> ITEMS =
      List.of(
          new Item(
              1,
              Long.MAX_VALUE,
              0.1,
              true,
              "a,\"é\"\nb",
              new BigDecimal("-12.345"),
              LocalDate.of(1000, 1, 1),
              LocalDateTime.parse("2027-01-02T03:04:05.123"),
              Instant.parse("1500-06-01T12:00:00.500Z")),
          new Item(
              2, -1, -1e300, null, "", null, null, null, Instant.parse("2027-01-02T03:04:05Z")));

  public static final List<Nest> NESTS =
      List.of(
          new Nest(1, Arrays.asList("x", null), Map.of("k", 3), ITEMS.get(0)),
          new Nest(2, List.of(), null, null));

  private Items() {}
}
