package dev.annoop.tests.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.CacheFile;
import dev.annoop.Column;
import dev.annoop.Dialect;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.RowJobs;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Each dialect reads back what it wrote, however the file is cut, and refuses what it cannot hold.
 */
public class DialectsTest {
  @TempDir Path dir;

  @Row
  public record Cells(String a, Long n, String b) {}

  @Row
  record Single(Integer n) {}

  public static Path write(Path folder, Dialect dialect, String nulls, boolean header, List<?> rows)
      throws IOException {
    Class<?> row = rows.get(0).getClass();
    JobSpec spec =
        RowJobs.emitting(
                NullWritable.class, Collections.nCopies(rows.size(), NullWritable.get()), row, rows)
            .outputRows(format(dialect), row, "", header)
            .outputDialect(dialect);
    JobTester.Run run =
        JobTester.of(RowJobs.driver(nulls == null ? spec : spec.outputNulls(nulls)))
            .file("a", "once")
            .run();
    return Files.write(
        Files.createDirectories(folder).resolve("ours-" + dialect), run.bytes(run.files().get(0)));
  }

  public static List<Object> read(
      Path input, Dialect dialect, String nulls, boolean header, Class<?> row, String... options)
      throws IOException {
    JobSpec spec =
        JobSpec.named("read").inputRows(format(dialect), row, "", header).inputDialect(dialect);
    return RowJobs.read(input, nulls == null ? spec : spec.inputNulls(nulls), options);
  }

  private static RowFormat format(Dialect dialect) {
    return dialect == Dialect.COPY || dialect == Dialect.UNQUOTED ? RowFormat.TSV : RowFormat.CSV;
  }

  /** Nulls, empty strings, quotes, backslashes and line breaks, as far as the dialect has them. */
  public static List<Cells> awkward(Dialect dialect, long seed, int count) {
    List<String> parts =
        new ArrayList<>(List.of("x", "N", "é", " ", "\"", "\"", "\\", "\\", "\\.", ",", "#", "n"));
    boolean escapes = dialect != Dialect.HIVE && dialect != Dialect.UNQUOTED;
    if (escapes) {
      parts.addAll(List.of("\n", "\n", "\r\n", "\r", "\t", "\\N"));
    }
    Random random = new Random(seed);
    Supplier<String> text =
        () -> {
          String drawn =
              random
                  .ints(random.nextInt(5), 0, parts.size())
                  .mapToObj(parts::get)
                  .collect(joining());
          return random.nextInt(6) == 0
                  || drawn.equals(
                      dialect == Dialect.HIVE ? "\\N" : dialect == Dialect.UNQUOTED ? "" : null)
              ? null
              : drawn;
        };
    return Stream.concat(
            Stream.of(new Cells(null, null, null)),
            Stream.generate(
                () ->
                    new Cells(
                        text.get(),
                        random.nextBoolean() ? null : (Long) random.nextLong(-9, 10),
                        text.get())))
        .limit(count)
        .toList();
  }

  @ParameterizedTest
  @EnumSource
  void whatIsWrittenIsReadBack(Dialect dialect) throws IOException {
    for (boolean header : new boolean[] {true, false}) {
      List<Cells> rows = awkward(dialect, header ? 1 : 2, 40);
      String nulls = header ? null : "NA";
      Path file = write(dir, dialect, nulls, header, rows);
      assertThat(read(file, dialect, nulls, header, Cells.class)).isEqualTo(rows);

      for (int size : new int[] {29, 100}) {
        assertThat(
                read(file, dialect, nulls, header, Cells.class, "--max-split-size=" + size).stream()
                    .map(Object::toString)
                    .sorted()
                    .toList())
            .isEqualTo(rows.stream().map(Object::toString).sorted().toList());
      }
    }
  }

  private List<Object> read(Dialect dialect, boolean header, Class<?> row, String text)
      throws IOException {
    return read(Files.writeString(dir.resolve("file"), text), dialect, null, header, row);
  }

  @Test
  void nothingIsGuessed() throws IOException {
    assertThat(read(Dialect.RFC4180, true, Single.class, "n\n1\n\n3\n"))
        .containsExactly(new Single(1), new Single(null), new Single(3));
    assertThat(read(Dialect.RFC4180, true, Cells.class, "a, n, b\n,,\n\\N,1, x\n"))
        .containsExactly(new Cells(null, null, null), new Cells("\\N", 1L, " x"));
    assertThatThrownBy(() -> read(Dialect.RFC4180, true, Single.class, "Title\nn\n1\n"))
        .hasMessageContaining("its first line");
  }

  @Test
  void mySqlEscapesLineFeedsAndTabsWhereTheyStand() throws IOException {
    assertThat(read(Dialect.COPY, false, Cells.class, "a\\\nb\\\tc\r\\0\t\\N\t\\\\N\r\n"))
        .containsExactly(new Cells("a\nb\tc\r\0", null, "\\N"));
  }

  @ParameterizedTest
  @CsvSource({"HIVE,'a\nb'", "HIVE,\\N", "UNQUOTED,''", "UNQUOTED,'a\tb'"})
  void aValueThatTheDialectCannotHoldFailsTheJob(Dialect dialect, String text) {
    assertThatThrownBy(() -> write(dir, dialect, null, true, List.of(new Cells("x", 1L, text))))
        .hasMessageContainingAll("Dialect." + dialect + " cannot hold", "column b");
  }

  @InputRows(value = RowFormat.CSV, dialect = Dialect.HIVE)
  @OutputRows(value = RowFormat.CSV, nulls = "NA")
  @MapReduceJob(mapper = FromHiveMapper.class, reducers = 0)
  interface FromHive {}

  static class FromHiveMapper extends Mapper<NullWritable, Cells, NullWritable, Cells> {
    @CacheFile(format = RowFormat.TSV, key = "n", dialect = Dialect.UNQUOTED, nulls = "-")
    Map<Long, Cells> names;

    @Override
    protected void map(NullWritable none, Cells row, Context context)
        throws IOException, InterruptedException {
      context.write(none, names.getOrDefault(row.n(), row));
    }
  }

  @Test
  void annotationsStateTheDialectAndTheNulls() {
    JobTester.Run run =
        JobTester.of(new FromHiveDriver())
            .file("a", "NA\001\\N\001\n\0011\001\n")
            .rows("b", List.of(new Cells(null, 2L, "\"")))
            .sideFile("names", "a\tn\tb\n\"x\t1\t-\n")
            .run();
    assertThat(run.lines())
        .containsExactly("a,n,b", "\"NA\",NA,\"\"", "\"\"\"x\",1,NA", "a,n,b", "NA,2,\"\"\"\"");
    assertThat(run.rows(Cells.class))
        .containsExactly(
            new Cells("NA", null, ""), new Cells("\"x", 1L, null), new Cells(null, 2L, "\""));
  }

  @Row
  public record Opening(LocalTime time, @Column(pattern = "HHmm") LocalTime army) {}

  @Test
  void timesOfDayAreReadAsPeopleWriteThemAndSortInOrder() throws IOException {
    assertThat(read(Dialect.RFC4180, false, Opening.class, "2:05 PM,0900\n"))
        .containsExactly(new Opening(LocalTime.of(14, 5), LocalTime.of(9, 0)));
    List<LocalTime> times = List.of(LocalTime.MAX, LocalTime.of(0, 0, 1), LocalTime.of(9, 0, 1));
    assertThat(
            JobTester.of(
                    RowJobs.driver(
                        RowJobs.emitting(LocalTime.class, times, Long.class, List.of(3L, 1L, 2L))
                            .reducers(1)))
                .file("a", "once")
                .run()
                .lines())
        .containsExactly("00:00:01\t1", "09:00:01\t2", "23:59:59.999999999\t3");
  }
}
