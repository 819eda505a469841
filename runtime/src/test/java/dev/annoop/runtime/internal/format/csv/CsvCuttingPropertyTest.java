package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Dialect;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A file gives the same rows, or fails alike, at every split size. */
@Tag("slow")
class CsvCuttingPropertyTest {
  private static String pick(Random random, int count, String... parts) {
    return random.ints(count, 0, parts.length).mapToObj(i -> parts[i]).collect(joining());
  }

  @Test
  void quotedLinesThatLookLikeRows() throws Exception {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      Supplier<String> cell =
          () ->
              random.nextBoolean()
                  ? pick(random, random.nextInt(3), "x", "é")
                  : "\""
                      + pick(random, random.nextInt(5), "\n", "\r\n", "x,y", ",", "\"\"", "a,b\n")
                      + "\"";
      String rows =
          Stream.generate(() -> cell.get() + "," + cell.get() + pick(random, 1, "\n", "\r\n", "\r"))
              .limit(8)
              .collect(joining());
      byte[] file = ((seed % 2 == 0 ? "\uFEFFa \"title\na,b\n" : "") + rows).getBytes(UTF_8);
      for (int chunk = 1; chunk < file.length; chunk++) {
        assertThat(CsvFuzzing.check(file, chunk, 60, seed % 2 == 0)).isTrue();
      }
    }
  }

  @Test
  void anyMixOfQuotesAndSeparators() throws Exception {
    Random random = new Random(1);
    int readable = 0;
    for (int run = 0; run < 4000; run++) {
      readable +=
          CsvFuzzing.check(
                  pick(
                          random,
                          1 + random.nextInt(40),
                          "\"",
                          "\"\"",
                          ",",
                          ",",
                          "\n",
                          "\r",
                          "x",
                          "x,y\n",
                          " ")
                      .getBytes(UTF_8),
                  1 + random.nextInt(12),
                  24,
                  false)
              ? 1
              : 0;
    }
    assertThat(readable).isBetween(1000, 3900);
  }

  @ParameterizedTest
  @EnumSource
  void everyDialectAtEverySplitSize(Dialect dialect) throws Exception {
    Random random = new Random(2);
    int readable = 0;
    for (int run = 0; run < 150; run++) {
      byte[] file =
          pick(
                  random,
                  1 + random.nextInt(30),
                  "\"",
                  ",\"a\n,\"\n",
                  "\\",
                  "\\\\",
                  "\\\"",
                  "\\N",
                  ",",
                  "\n",
                  "\r\n",
                  "\r",
                  "y,z\n")
              .getBytes(UTF_8);
      for (int chunk = 1; chunk < Math.min(file.length, 12); chunk++) {
        readable += CsvFuzzing.check(file, chunk, 1000, false, dialect) ? 1 : 0;
      }
    }
    assertThat(readable).isGreaterThan(300);
  }
}
