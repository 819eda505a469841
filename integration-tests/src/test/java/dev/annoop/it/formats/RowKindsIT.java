package dev.annoop.it.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows that are beans, and columns that are counts from 1970 or open JSON. */
class RowKindsIT {
  @TempDir Path dir;

  private String copy(Class<?> row, RowFormat from, RowFormat to, String text) {
    return JobTester.of(RowJobs.driver(RowJobs.copy(row, from, to)))
        .file("a", text)
        .run()
        .parts()
        .get(0);
  }

  static class Base<T> {
    private T userId;

    public T getUserId() {
      return userId;
    }

    public void setUserId(T userId) {
      this.userId = userId;
    }
  }

  @Row(snakeCase = true)
  static class Bean extends Base<Long> {
    private boolean isActive;

    @Column(name = "Note")
    String lastNote;

    public boolean isActive() {
      return isActive;
    }

    public Bean setActive(boolean active) {
      isActive = active;
      return this;
    }
  }

  @Row
  static final class Fixed {
    private final String first;
    private final String last;

    Fixed(String last, String first) {
      this.first = first;
      this.last = last;
    }

    String getFirst() {
      return first;
    }

    String last() {
      return last;
    }
  }

  @Test
  void beansAndClassesWithAConstructorAreRows() {
    assertThat(
            copy(
                Bean.class,
                RowFormat.JSON,
                RowFormat.CSV,
                "{\"userId\": 7, \"isActive\": true, \"note\": \"a\"}"))
        .isEqualTo("user_id,is_active,Note\n7,true,a\n");
    assertThat(copy(Fixed.class, RowFormat.CSV, RowFormat.JSON, "last,first\nb,a\n"))
        .isEqualTo("{\"first\":\"a\",\"last\":\"b\"}\n");
  }

  @Row
  record Epochs(
      @Column(pattern = "epoch-seconds") Instant s,
      @Column(pattern = "epoch-millis") Instant ms,
      @Column(pattern = "epoch-micros") Instant us) {}

  @Row
  record Counts(long s, long ms, long us) {}

  @Row
  record Plain(Instant s) {}

  @Test
  void instantsAreCountsFrom1970() throws IOException {
    String line = "{\"s\":-1.5,\"ms\":1700000000000,\"us\":1}\n";
    assertThat(
            RowJobs.read(
                TextFiles.write(dir.resolve("a.json"), line), RowFormat.JSON, Epochs.class))
        .containsExactly(
            new Epochs(
                Instant.ofEpochMilli(-1500),
                Instant.parse("2023-11-14T22:13:20Z"),
                Instant.ofEpochSecond(0, 1000)));
    assertThat(copy(Epochs.class, RowFormat.JSON, RowFormat.JSON, line)).isEqualTo(line);
    assertThat(copy(Epochs.class, RowFormat.CSV, RowFormat.CSV, "s,ms,us\n10,-20,\n"))
        .isEqualTo("s,ms,us\n10,-20,\n");
    assertThat(
            RowJobs.read(
                RowJobs.write(dir, RowFormat.PARQUET, List.of(new Counts(1, 1000, 1_000_000))),
                RowFormat.PARQUET,
                Epochs.class))
        .containsExactly(
            new Epochs(
                Instant.ofEpochSecond(1), Instant.ofEpochSecond(1), Instant.ofEpochSecond(1)));
    assertThatThrownBy(() -> copy(Plain.class, RowFormat.JSON, RowFormat.JSON, line))
        .hasMessageContaining("epoch-seconds");
  }

  @Row
  record Open(
      long id,
      @Column(json = true, optional = true) String payload,
      @Column(rest = true) String others) {}

  private static String value(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 5 : 7)) {
      case 0 -> new BigInteger(1 + random.nextInt(9000), random).toString();
      case 1 -> List.of("1.10", "-0.0", "1e400", "1E-7").get(random.nextInt(4));
      case 2 -> List.of("null", "true", "{}", "[]").get(random.nextInt(4));
      case 3, 4 -> List.of("\"\"", "\"é\\n\\\"\"", "\"1\"").get(random.nextInt(3));
      case 5 -> "[" + value(random, depth - 1) + "," + value(random, depth - 1) + "]";
      default -> "{\"id\":" + value(random, depth - 1) + ",\"\":" + value(random, depth - 1) + "}";
    };
  }

  @ParameterizedTest
  @EnumSource
  void openJsonComesOutAsItWentInThroughAnyFormat(RowFormat between) throws IOException {
    Random random = new Random(1);
    String lines =
        IntStream.range(0, 100)
            .mapToObj(
                id ->
                    "{\"id\":%d,\"payload\":%s,\"others\":%s,\"a\\\"b\":%s}\n"
                        .formatted(
                            id,
                            value(random, 3).replaceFirst("^null$", "0"),
                            value(random, 3),
                            value(random, 3)))
            .collect(joining());
    TextFiles.write(dir.resolve("in"), lines);
    RowJobs.driver(RowJobs.copy(Open.class, RowFormat.JSON, between))
        .execute(dir + "/in", dir + "/between");
    RowJobs.driver(RowJobs.copy(Open.class, between, RowFormat.JSON))
        .execute(dir + "/between", dir + "/out");
    assertThat(String.join("", TextFiles.parts(dir.resolve("out")))).isEqualTo(lines);
  }

  @Test
  void whatNoFieldTakesIsKept() {
    assertThat(copy(Open.class, RowFormat.CSV, RowFormat.JSON, "a;id;\"b\"\"c\";\nx;1;;\n"))
        .isEqualTo("{\"id\":1,\"payload\":null,\"a\":\"x\",\"b\\\"c\":\"\"}\n");
    assertThat(
            copy(
                Open.class,
                RowFormat.JSON,
                RowFormat.JSON,
                "{\"_id\":[5],\"id\":1}\n{\"id\":2,\"_id\":6}\n"))
        .isEqualTo(
            "{\"id\":1,\"payload\":null,\"_id\":[5]}\n{\"id\":2,\"payload\":null,\"_id\":6}\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 2|{}|one JSON value",
        "{|{}|one JSON value",
        "1|[]|a JSON object",
        "1|{\"id\":2}|a field has it too"
      })
  void textThatWouldGarbleTheOutputFailsTheJob(String payload, String others, String message) {
    assertThatThrownBy(
            () -> RowJobs.write(dir, RowFormat.JSON, List.of(new Open(1, payload, others))))
        .hasMessageContaining(message);
  }
}
