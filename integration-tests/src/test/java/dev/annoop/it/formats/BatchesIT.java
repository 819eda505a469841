package dev.annoop.it.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.aggregate.CountDistinct;
import dev.annoop.aggregate.Max;
import dev.annoop.aggregate.Mean;
import dev.annoop.aggregate.Min;
import dev.annoop.aggregate.Sum;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Everything;
import dev.annoop.harness.Everything.Colour;
import dev.annoop.harness.Everything.Flat;
import dev.annoop.harness.Everything.Point;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.Samples;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobSpec;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A mapper with no body, whose rows are never built, gives the same as one that passes each row on
 * by hand. Avro has no batches, so its result is the one to match.
 */
@Tag("ci")
class BatchesIT {
  @TempDir static Path dir;

  private static final List<String> FILES = List.of("parquet", "orc", "plain", "delta");

  @BeforeAll
  static void writeInputs() throws IOException, SQLException {
    Samples samples = new Samples(34, true);
    write("flat", repeating(samples::flat));
    write("nested", repeating(samples::everything));
  }

  /** Runs of one row, then a few rows in any order, and then rows that all differ. */
  private static <R> List<R> repeating(Supplier<R> rows) {
    Random random = new Random(1);
    List<R> few = Stream.generate(rows).limit(30).toList();
    List<R> all = new ArrayList<>(Collections.nCopies(1100, few.get(0)));
    random.ints(2500, 0, few.size()).forEach(i -> all.add(few.get(i)));
    Stream.generate(rows).limit(1500).forEach(all::add);
    return all;
  }

  private static void write(String name, List<?> rows) throws IOException, SQLException {
    RowJobs.write(dir.resolve(name + "/avro"), RowFormat.AVRO, rows);
    RowJobs.write(dir.resolve(name + "/orc"), RowFormat.ORC, rows);
    Path ours = RowJobs.write(dir.resolve(name + "/parquet"), RowFormat.PARQUET, rows);
    try (DuckDb duck = new DuckDb()) {
      for (Map.Entry<String, String> encoding :
          Map.of(
                  "plain", "DICTIONARY_SIZE_LIMIT 0, ROW_GROUP_SIZE 2048",
                  "delta", "DICTIONARY_SIZE_LIMIT 0, PARQUET_VERSION v2",
                  "dictionaries", "ROW_GROUP_SIZE 2048")
              .entrySet()) {
        Path folder = Files.createDirectories(dir.resolve(name).resolve(encoding.getKey()));
        duck.run(
            "COPY (FROM '%s') TO '%s/a.parquet' (%s)".formatted(ours, folder, encoding.getValue()));
      }
    }
  }

  @Row
  @SuppressWarnings("ArrayRecordComponent")
  record ByEveryType(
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
      BigDecimal decimal,
      Colour colour,
      UUID id,
      LocalDate day,
      LocalDateTime clock,
      Instant instant,
      @Count long rows) {}

  @Row
  @SuppressWarnings("ArrayRecordComponent")
  record OfEveryType(
      Colour colour,
      Long boxed,
      @Count long rows,
      @Count("text") long texts,
      @Count("boxedReal") long reals,
      @Sum long tiny,
      @Sum BigDecimal large,
      @Sum BigDecimal decimal,
      @Mean double medium,
      @Sum double single,
      @Mean Double boxedReal,
      @Min short small,
      @Max double real,
      @Min("decimal") BigDecimal least,
      @Max String text,
      @Min byte[] bytes,
      @Max LocalDate day,
      @Min Instant instant,
      @CountDistinct("text") long words,
      @CountDistinct("real") long numbers,
      @CountDistinct("decimal") long amounts,
      @CountDistinct("medium") long sizes) {}

  @Row
  record ByNested(
      List<String> texts,
      List<List<Integer>> matrix,
      Map<String, Point> points,
      Point point,
      @CountDistinct long flat,
      @Count long rows) {}

  @InputRows(RowFormat.PARQUET)
  @OutputRows(RowFormat.JSON)
  abstract static class Identity<R> extends Mapper<NullWritable, R, NullWritable, R> {}

  @Aggregate(ByEveryType.class)
  @MapReduceJob
  static class ByEveryTypeMapper extends Identity<Flat> {}

  @Aggregate(OfEveryType.class)
  @MapReduceJob
  static class OfEveryTypeMapper extends Identity<Flat> {}

  @Aggregate(ByNested.class)
  @MapReduceJob
  static class ByNestedMapper extends Identity<Everything> {}

  /** Passes each row on. */
  public static class ByHand extends Mapper<Object, Object, Object, Object> {
    @Override
    protected void map(Object none, Object row, Context context)
        throws IOException, InterruptedException {
      context.write(none, row);
    }
  }

  private static RowFormat formatOf(Path input) {
    String name = input.getFileName().toString();
    return name.matches("avro|orc")
        ? RowFormat.valueOf(name.toUpperCase(Locale.ROOT))
        : RowFormat.PARQUET;
  }

  /** The lines of the output, and the counters that go by the input. */
  private static List<String> run(
      JobSpec job, Class<?> mapper, Class<?> row, Path input, String... options)
      throws IOException {
    Path output = dir.resolve("out");
    JobResult result =
        RowJobs.driver(job.mapper(mapper, NullWritable.class, row).inputRows(formatOf(input), row))
            .execute(
                Stream.concat(
                        Stream.of(options),
                        Stream.of("--overwrite", input.toString(), output.toString()))
                    .toArray(String[]::new));
    List<String> lines = new ArrayList<>(String.join("", TextFiles.parts(output)).lines().toList());
    lines.add(result.recordsRead() + " read, " + result.recordsWritten() + " written");
    return lines;
  }

  private static void check(Supplier<JobSpec> job, Class<?> row, String... options)
      throws IOException {
    Path inputs = dir.resolve(row == Flat.class ? "flat" : "nested");
    List<String> expected = run(job.get(), ByHand.class, row, inputs.resolve("avro"), options);
    assertThat(expected.size()).isGreaterThan(2);
    for (String file : FILES) {
      for (Class<?> mapper : List.of(Mapper.class, ByHand.class)) {
        assertThat(run(job.get(), mapper, row, inputs.resolve(file), options))
            .as("%s from %s", mapper.getSimpleName(), file)
            .isEqualTo(expected);
      }
    }
    // DuckDB's dictionaries keep only one of a float's two zeros.
    Path changed = inputs.resolve("dictionaries");
    assertThat(run(job.get(), Mapper.class, row, changed, options))
        .isEqualTo(run(job.get(), ByHand.class, row, changed, options));
  }

  @Test
  void everyTypeIsAGroup() throws IOException {
    check(() -> new ByEveryTypeDriver().define(), Flat.class);
  }

  @Test
  void everyTypeIsAggregated() throws IOException {
    check(() -> new OfEveryTypeDriver().define(), Flat.class);
  }

  @Test
  void listsMapsAndRowsAreGroups() throws IOException {
    check(() -> new ByNestedDriver().define(), Everything.class);
  }

  @Test
  void groupsThatPassTheMemoryAreSentOn() throws IOException {
    check(() -> new ByEveryTypeDriver().define(), Flat.class, "-Dmapreduce.task.io.sort.mb=1");
  }

  private static JobSpec copy(Class<?> row) {
    return JobSpec.named("copy").outputRows(RowFormat.JSON, row);
  }

  @Test
  void nestedRowsAreCopied() throws IOException {
    check(() -> copy(Everything.class), Everything.class);
  }

  @Row
  public record Priced(
      String text,
      Long boxed,
      Double boxedReal,
      @Column(precision = 9, scale = 2) BigDecimal price,
      Colour colour) {}

  @ParameterizedTest
  @EnumSource(RowFormat.class)
  void everyFormatWritesTheSameBytesFromColumns(RowFormat format) throws IOException {
    Samples samples = new Samples(1, true);
    List<Flat> rows = Stream.generate(samples::flat).limit(1500).toList();
    List<Priced> priced =
        rows.stream()
            .map(
                row ->
                    new Priced(
                        row.truth() ? row.text() : "\\N",
                        row.boxed(),
                        row.boxedReal(),
                        row.maybe() == null ? null : BigDecimal.valueOf(row.small(), 2),
                        row.colour()))
            .toList();
    for (List<?> input : List.of(rows, priced)) {
      Class<?> row = input.get(0).getClass();
      Path file = RowJobs.write(dir.resolve("source"), RowFormat.PARQUET, input);
      Path output = dir.resolve("copy");
      RowJobs.driver(RowJobs.copy(row, RowFormat.PARQUET, format))
          .execute("--overwrite", file.toString(), output.toString());
      Path expected = RowJobs.write(dir.resolve("expected"), format, input);
      if (format == RowFormat.AVRO) {
        // Each file has a random marker between its blocks.
        assertThat(Samples.show(RowJobs.read(output, format, row))).isEqualTo(Samples.show(input));
      } else {
        assertThat(output.resolve(expected.getFileName())).hasSameBinaryContentAs(expected);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "text > a; medium != 256; real <= 0; day >= 1970-01-01",
        "text in a, b, é; boxed in -1, 0, 255, 9223372036854775807; tiny < 1",
        "decimal > 0.00005; instant < 5000-01-01T00:00:00Z; boxedReal != 1; truth = true"
      })
  void conditionsRunOnColumns(String conditions) throws IOException {
    check(
        () -> copy(Flat.class),
        Flat.class,
        Stream.of(conditions.split("; ")).map(each -> "--where=" + each).toArray(String[]::new));
  }

  @Row
  record Stored(String word, Long size) {}

  @Row
  record Narrow(String word, int size) {}

  @Row
  record Checked(String word, Long size) {
    Checked {
      word = word.toUpperCase(Locale.ROOT);
      if (size == null) {
        throw new BadRecordException("no size");
      }
    }
  }

  @Row
  record Words(String word, @Count long rows) {}

  @Aggregate(Words.class)
  @MapReduceJob
  static class NarrowMapper extends Identity<Narrow> {}

  @Aggregate(Words.class)
  @MapReduceJob
  static class CheckedMapper extends Identity<Checked> {}

  /** The rows 1500 and 2500 are bad for a narrow field. */
  private static Path withBadRows(RowFormat format) throws IOException {
    List<Stored> rows = new ArrayList<>();
    for (long i = 0; i < 4000; i++) {
      rows.add(new Stored(i % 2 == 0 ? "a" : "b", i));
    }
    rows.set(1499, new Stored("b", 1L << 40));
    rows.set(2499, new Stored("b", null));
    Path folder = dir.resolve("bad/" + format.name().toLowerCase(Locale.ROOT));
    RowJobs.write(folder, format, rows);
    return folder;
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC"})
  void aBadRowIsReportedThoughNoConditionWantsIt(RowFormat format) throws IOException {
    Path input = withBadRows(format);
    Supplier<JobSpec> job = () -> new NarrowDriver().define();
    assertThatThrownBy(() -> run(job.get(), Mapper.class, Narrow.class, input, "--where=word=a"))
        .hasMessageContaining("row 1500, column size: '1099511627776' is not an int");
    assertThat(run(job.get(), Mapper.class, Narrow.class, input, "--skip-bad-records=2"))
        .containsExactly(
            "{\"word\":\"a\",\"rows\":2000}",
            "{\"word\":\"b\",\"rows\":1998}",
            "3998 read, 2 written");
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC"})
  void aConstructorStillChangesAndRejectsRows(RowFormat format) throws IOException {
    Path input = withBadRows(format);
    assertThat(
            run(
                new CheckedDriver().define(),
                Mapper.class,
                Checked.class,
                input,
                "--where=word != A",
                "--skip-bad-records=1"))
        .containsExactly("{\"word\":\"B\",\"rows\":1999}", "1999 read, 1 written");
  }
}
