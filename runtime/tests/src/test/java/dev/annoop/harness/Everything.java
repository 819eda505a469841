package dev.annoop.harness;

import dev.annoop.Column;
import dev.annoop.Descending;
import dev.annoop.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A field of every type. */
@Row
public record Everything(
    Flat flat,
    List<String> texts,
    List<List<Integer>> matrix,
    Map<String, Point> points,
    @Descending Point point) {
  public enum Colour {
    RED,
    DARK_GREEN {
      @Override
      public String toString() {
        return "not its name";
      }
    },
    BLUE
  }

  @Row
  public record Point(@Descending Long x, @Column(scale = 1) BigDecimal y) {}

  @Row
  @SuppressWarnings("ArrayRecordComponent")
  public record Flat(
      boolean truth,
      byte tiny,
      short small,
      int medium,
      long large,
      float single,
      double real,
      char letter,
      Boolean maybe,
      Long boxed,
      Double boxedReal,
      String text,
      byte[] bytes,
      @Column(precision = 20, scale = 4) BigDecimal decimal,
      Colour colour,
      UUID id,
      LocalDate day,
      LocalDateTime clock,
      Instant instant) {}
}
