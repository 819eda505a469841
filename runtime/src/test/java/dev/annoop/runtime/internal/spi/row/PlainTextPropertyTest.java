package dev.annoop.runtime.internal.spi.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.internal.format.text.RowBuffer;
import dev.annoop.runtime.rows.RowCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The quick ways to read and write plain text agree with the general ones. */
class PlainTextPropertyTest {
  private static final List<DataType> TYPES =
      DataType.ofFields(
              RowCodec.field("long", Long.class),
              RowCodec.field("int", Integer.class),
              RowCodec.field("double", Double.class),
              RowCodec.field("decimal", BigDecimal.class),
              RowCodec.field("money", BigDecimal.class).precision(7).scale(2),
              RowCodec.field("date", LocalDate.class),
              RowCodec.field("time", LocalDateTime.class),
              RowCodec.field("instant", Instant.class),
              RowCodec.field("text", String.class))
          .fields
          .stream()
          .map(field -> field.type)
          .toList();

  private static String digits(Random random, int count) {
    return random
        .ints(count, -2, 10)
        .mapToObj(digit -> Integer.toString(Math.max(0, digit)))
        .collect(joining());
  }

  /** A number or a time, which is now and then out of range or has a wrong character. */
  private static String text(Random random) {
    String date =
        "%04d-%02d-%02d".formatted(random.nextInt(10_000), random.nextInt(14), random.nextInt(33));
    String clock =
        "%02d:%02d:%02d".formatted(random.nextInt(25), random.nextInt(61), random.nextInt(61));
    String fraction =
        random.nextBoolean()
            ? ""
            : "." + digits(random, random.nextInt(random.nextBoolean() ? 4 : 20));
    StringBuilder text =
        new StringBuilder(
            switch (random.nextInt(4)) {
              case 0 -> date;
              case 1 ->
                  date
                      + (random.nextBoolean() ? "T" : " ")
                      + clock
                      + fraction
                      + (random.nextBoolean() ? "Z" : "");
              default ->
                  (random.nextBoolean() ? "-" : "")
                      + digits(random, random.nextInt(random.nextBoolean() ? 6 : 21))
                      + fraction;
            });
    if (!text.isEmpty() && random.nextInt(5) == 0) {
      text.setCharAt(random.nextInt(text.length()), "-+.:/ e,Té".charAt(random.nextInt(10)));
    }
    return text.toString();
  }

  @Test
  void whatIsReadQuicklyIsWhatTheGeneralWayGives() throws IOException {
    Random random = new Random(1);
    Set<DataType> read = new HashSet<>();
    for (int i = 0; i < 20_000; i++) {
      String text = text(random);
      byte[] bytes = ("1" + text + "1").getBytes(UTF_8);
      for (DataType type : TYPES) {
        Object quick = PlainText.parse(type, bytes, 1, bytes.length - 1);
        if (quick != null) {
          read.add(type);
          assertThat(quick)
              .as("%s as %s", text, type.column.name())
              .isEqualTo(type.kind.convert(type, text));
        }
      }
    }
    assertThat(read).hasSize(TYPES.size() - 1);
  }

  @Test
  void whatIsWrittenQuicklyIsTheFieldsText() {
    Random random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      long number = i == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
      check(TYPES.get(0), number);
      check(TYPES.get(3), BigDecimal.valueOf(number, random.nextInt(-3, 42)));
      check(TYPES.get(4), BigDecimal.valueOf(number % 10_000, random.nextInt(3)));
      check(TYPES.get(5), LocalDate.ofEpochDay(random.nextInt(-800_000, 3_000_000)));
      check(TYPES.get(8), text(random) + "\u0141".repeat(i % 2));
    }
  }

  private static void check(DataType type, Object value) {
    RowBuffer out = new RowBuffer(OutputStream.nullOutputStream());
    out.appendField(type, value);
    assertThat(new String(out.array, 0, out.length, UTF_8)).isEqualTo(type.text(value));
  }
}
