package dev.annoop.runtime.internal.spi.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Descending;
import dev.annoop.Row;
import dev.annoop.runtime.rows.RowCodec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Encoded values sort as Java sorts the values, and decode to them. */
class OrderedEncodingPropertyTest {
  private static final Comparator<String> BY_CODE_POINT =
      comparing(text -> text.codePoints().toArray(), Arrays::compare);

  @Row
  record Mixed(
      String name,
      @Descending long rank,
      @Descending String note,
      double score,
      List<Integer> tags) {}

  private static byte[] encode(DataType type, Object value) {
    OrderedEncoder out = new OrderedEncoder();
    out.set(type, value);
    return Arrays.copyOf(out.array, out.length);
  }

  private static <T> void check(
      Class<T> javaClass, Function<Random, T> values, Comparator<? super T> oracle) {
    DataType type = DataType.of(javaClass).orElseThrow();
    Random random = new Random(javaClass.getName().hashCode());
    for (int i = 0; i < 5000; i++) {
      T first = random.nextInt(20) == 0 ? null : values.apply(random);
      T second = values.apply(random);
      byte[] bytes = encode(type, first);
      assertThat(new OrderedDecoder().read(type, bytes, 0, bytes.length)).isEqualTo(first);
      // The scales of decimals follow what is compared.
      OrderedEncoder a = new OrderedEncoder();
      OrderedEncoder b = new OrderedEncoder();
      a.write(type, first, false);
      b.write(type, second, false);
      assertThat(Integer.signum(Arrays.compareUnsigned(a.array, 0, a.length, b.array, 0, b.length)))
          .as("%s against %s", first, second)
          .isEqualTo(first == null ? -1 : Integer.signum(oracle.compare(first, second)));
    }
  }

  private static long anyLong(Random random) {
    return random.nextLong() >> random.nextInt(64);
  }

  private static double anyDouble(Random random) {
    double[] edges = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
    return random.nextBoolean()
        ? edges[random.nextInt(edges.length)]
        : random.nextGaussian() * anyLong(random);
  }

  private static String anyText(Random random) {
    int[] letters = {0, 1, 'a', 0x7F, 0x80, 0x800, 0xFFFF, 0x10000, 0x10FFFF};
    int[] text = random.ints(random.nextInt(4), 0, letters.length).map(i -> letters[i]).toArray();
    return new String(text, 0, text.length);
  }

  @Test
  void numbers() {
    check(Long.class, OrderedEncodingPropertyTest::anyLong, naturalOrder());
    check(Integer.class, random -> (int) anyLong(random), naturalOrder());
    check(Short.class, random -> (short) anyLong(random), naturalOrder());
    check(Byte.class, random -> (byte) anyLong(random), naturalOrder());
    check(Double.class, OrderedEncodingPropertyTest::anyDouble, naturalOrder());
    check(Float.class, random -> (float) anyDouble(random), naturalOrder());
    check(
        BigDecimal.class,
        random ->
            random.nextBoolean()
                ? BigDecimal.valueOf(anyLong(random) % 1000, random.nextInt(7) - 3)
                : new BigDecimal(
                    BigInteger.valueOf(anyLong(random))
                        .multiply(BigInteger.TEN.pow(random.nextInt(12)))
                        .add(BigInteger.valueOf(random.nextInt(2))),
                    random.nextInt(3) * 150),
        naturalOrder());
  }

  @Test
  void textAndBytes() {
    check(String.class, OrderedEncodingPropertyTest::anyText, BY_CODE_POINT);
    check(byte[].class, random -> anyText(random).getBytes(UTF_8), Arrays::compareUnsigned);
    check(Character.class, random -> (char) random.nextInt(), naturalOrder());
    check(
        UUID.class,
        random -> new UUID(anyLong(random), anyLong(random)),
        comparing(UUID::toString));
    check(Boolean.class, Random::nextBoolean, naturalOrder());
    check(DayOfWeek.class, random -> DayOfWeek.of(1 + random.nextInt(7)), naturalOrder());
  }

  @Test
  void times() {
    Function<Random, Instant> instants =
        random -> Instant.ofEpochSecond(anyLong(random) >> 30, random.nextInt(3) * 499_999_999L);
    check(Instant.class, instants, naturalOrder());
    check(
        LocalDateTime.class,
        instants.andThen(time -> LocalDateTime.ofInstant(time, ZoneOffset.UTC)),
        naturalOrder());
    check(
        LocalDate.class,
        instants.andThen(time -> LocalDate.ofInstant(time, ZoneOffset.UTC)),
        naturalOrder());
    check(
        LocalTime.class,
        instants.andThen(time -> LocalTime.ofInstant(time, ZoneOffset.UTC)),
        naturalOrder());
  }

  @Test
  void rowsSortFieldByField() {
    check(
        Mixed.class,
        random ->
            new Mixed(
                random.nextBoolean() ? null : "",
                random.nextInt(3) - 1,
                random.nextBoolean() ? null : anyText(random),
                random.nextInt(3) - 1,
                random.ints(random.nextInt(3), -1, 2).boxed().toList()),
        comparing(Mixed::name, nullsFirst(BY_CODE_POINT))
            .thenComparing(Mixed::rank, Comparator.reverseOrder())
            .thenComparing(Mixed::note, nullsFirst(BY_CODE_POINT).reversed())
            .thenComparingDouble(Mixed::score)
            .thenComparing(row -> row.tags().toArray(new Integer[0]), Arrays::compare));
  }

  @Test
  void aSchemaWithNoClassHasTheSameBytes() {
    DataType schema =
        DataType.ofFields(
            RowCodec.field("name", String.class),
            RowCodec.field("rank", long.class).descending(true),
            RowCodec.field("note", String.class).descending(true),
            RowCodec.field("score", double.class),
            RowCodec.field("tags", List.class, Integer.class));
    Object[] values = {"a", 7L, null, 0.5, List.of(1, 2)};
    byte[] bytes = encode(schema, values);
    assertThat(bytes)
        .isEqualTo(
            encode(DataType.rowOrNull(Mixed.class), new Mixed("a", 7, null, 0.5, List.of(1, 2))));
    assertThat(new OrderedDecoder().read(schema, bytes, 0, bytes.length)).isEqualTo(values);
  }

  record Earlier(String name) {}

  @Test
  void aRowFromAnEarlierAnnoopMustBeRebuilt() {
    assertThatThrownBy(() -> DataType.ofRow(Earlier.class))
        .hasMessageContaining("was compiled with an earlier Annoop. Rebuild its jar");
  }
}

/** Stands for the class that an earlier Annoop generated beside a row. */
final class OrderedEncodingPropertyTest_EarlierAnnoopRow {
  private OrderedEncodingPropertyTest_EarlierAnnoopRow() {}
}
