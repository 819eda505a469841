package dev.annoop.it.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.TotalOrder;
import dev.annoop.examples.rows.DailyDriver;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.Output;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Side outputs and partitions. */
public class PartitionsAndSideOutputsIT {
  static final List<String> AWKWARD =
      Arrays.asList(
          "a/b",
          "..",
          ".",
          "",
          null,
          "__HIVE_DEFAULT_PARTITION__",
          "NULL",
          "x=y",
          "100%",
          "%41",
          "a b ",
          "a+b",
          "é€",
          "a:b",
          "*?[{\\",
          "tab\t",
          "_x",
          "x._COPYING_",
          "${user.name}");

  @TempDir Path dir;

  @Row
  public record Sale(LocalDate day, @Column(name = "Country Code") String country, int id) {}

  @Row
  record Dated(LocalDate day, int id) {}

  @Row
  record Reject(String line, List<String> reasons) {}

  @CombineSmallFiles
  static class SiftMapper extends Mapper<Long, String, String, Long> {
    @SideOutput Output<String> oddLines;

    @SideOutput(RowFormat.JSON)
    Output<Reject> rejects;

    @SideOutput Output<Long> unused;

    @Override
    protected void map(Long offset, String line, Context context)
        throws IOException, InterruptedException {
      if (line.startsWith("?")) {
        oddLines.write(line);
      } else if (line.isEmpty()) {
        rejects.write(new Reject(line, List.of("empty")));
      } else {
        context.write(line, 1L);
      }
      if (line.equals("?!")) {
        throw new BadRecordException("too late");
      }
    }
  }

  @TotalOrder
  @MapReduceJob(mapper = SiftMapper.class, reducer = SiftReducer.class)
  interface Sift {}

  static class SiftReducer extends Reducer<String, Long, String, Long> {
    @SideOutput Output<String> oddLines;

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      oddLines.write("end");
    }
  }

  @Test
  void sideOutputsAreHiddenCountedAndNotSampled() {
    JobTester.Run run =
        JobTester.of(new SiftDriver().withReducers(2).withCompress("gzip"))
            .file("a", "x\n?1\n\n")
            .file("b", "?2\ny\n")
            .run();
    assertThat(run.lines()).containsExactly("x\t1", "y\t1");
    assertThat(run.sideLines("odd-lines")).containsExactly("?1", "?2", "end", "end");
    assertThat(run.sideRows("rejects", Reject.class))
        .containsExactly(new Reject("", List.of("empty")));
    assertThat(run.files())
        .containsExactly(
            "_odd-lines/part-m-00000.gz",
            "_odd-lines/part-r-00000.gz",
            "_odd-lines/part-r-00001.gz",
            "_rejects/part-m-00000.json.gz",
            "part-r-00000.gz",
            "part-r-00001.gz");
    assertThat(run.result().recordsWritten()).isEqualTo(run.lines().size());
    assertThat(run.result().summary())
        .contains("4 records in ", "/_odd-lines")
        .doesNotContain("unused");
  }

  @Test
  void aRecordThatHasReachedASideOutputCannotBeSkipped() {
    assertThatThrownBy(JobTester.of(new SiftDriver().withSkipBadRecords(1)).file("a", "?!")::run)
        .hasMessageContaining("has written for it");
  }

  public static List<Sale> awkwardSales() {
    return IntStream.range(0, 3 * AWKWARD.size())
        .mapToObj(
            i ->
                new Sale(
                    i % 3 == 0 ? null : LocalDate.of(2027, 1, i % 3),
                    AWKWARD.get(i % AWKWARD.size()),
                    i))
        .toList();
  }

  public static JobResult write(
      List<Sale> sales, RowFormat format, boolean header, Path folder, String... options)
      throws IOException {
    Path input = TextFiles.write(folder.resolveSibling("once"), "once");
    JobSpec spec =
        RowJobs.emitting(
                NullWritable.class,
                Collections.nCopies(sales.size(), NullWritable.get()),
                Sale.class,
                sales)
            .outputRows(format, Sale.class, "", header)
            .partitionBy("day", "country");
    return RowJobs.driver(spec)
        .execute(
            Stream.concat(Stream.of(options), Stream.of(input.toString(), folder.toString()))
                .toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({"CSV,true", "TSV,false", "JSON,true", "AVRO,true", "PARQUET,true"})
  void everyValueStaysAValueInsideTheOutput(RowFormat format, boolean header) throws IOException {
    Path out = dir.resolve("home/out");
    write(awkwardSales(), format, header, out);
    assertThat(RowJobs.read(out, JobSpec.named("read").inputRows(format, Sale.class, "", header)))
        .containsExactlyInAnyOrderElementsOf(awkwardSales());
    assertThat(dir.toFile().list()).containsExactly("home");
    assertThat(dir.resolve("home").toFile().list()).containsExactlyInAnyOrder("once", "out");
    assertThat(out.resolve("day=2027-01-01/Country Code=..")).isDirectory();
    assertThat(out.resolve("day=__HIVE_DEFAULT_PARTITION__/Country Code=a%2Fb")).isDirectory();
  }

  @Test
  void filesLeaveThePartitionColumnsOut() throws IOException {
    write(
        List.of(new Sale(LocalDate.of(2027, 1, 1), "DE", 7)),
        RowFormat.CSV,
        true,
        dir.resolve("out"));
    Path folder = dir.resolve("out/day=2027-01-01/Country Code=DE");
    assertThat(folder.resolve("part-m-00000.csv")).hasContent("id\n7\n");
    assertThat(RowJobs.read(folder, RowFormat.CSV, Sale.class))
        .containsExactly(new Sale(LocalDate.of(2027, 1, 1), "DE", 7));
  }

  @Test
  void aFilesOwnColumnWinsOverAFolderAndAFolderMustFit() throws IOException {
    TextFiles.write(dir.resolve("id=9/a/day=2027-01-01/f"), "id,country code\n1,DE\n");
    assertThat(RowJobs.read(dir.resolve("id=9/a"), RowFormat.CSV, Sale.class))
        .containsExactly(new Sale(LocalDate.of(2027, 1, 1), "DE", 1));
    TextFiles.write(dir.resolve("b/day=soon/f"), "id,country code\n1,DE\n");
    assertThatThrownBy(() -> RowJobs.read(dir.resolve("b"), RowFormat.CSV, Sale.class))
        .hasMessageContainingAll("day=soon", "'soon' is not a date");
  }

  @ParameterizedTest
  @EnumSource
  void aNullInAFileIsNotItsFoldersValue(RowFormat format) throws IOException {
    List<Dated> rows = List.of(new Dated(null, 1));
    assertThat(
            RowJobs.read(
                RowJobs.write(dir.resolve("day=2027-01-01"), format, rows), format, Dated.class))
        .isEqualTo(rows);
  }

  @Test
  void aFolderNeverShiftsTheCellsOfAFileWithoutAHeader() throws IOException {
    Path file = TextFiles.write(dir.resolve("country_code=run1/a"), "2027-01-01,5,1\n");
    assertThatThrownBy(
            () ->
                RowJobs.read(
                    file, JobSpec.named("read").inputRows(RowFormat.CSV, Sale.class, "", false)))
        .hasMessageContainingAll("3 cells", "folders give its other fields");
  }

  @Test
  void aValueTooLongForAFolderIsNamed() {
    assertThatThrownBy(
            () ->
                write(
                    List.of(new Sale(null, "/".repeat(90), 1)),
                    RowFormat.CSV,
                    true,
                    dir.resolve("out")))
        .hasMessageContainingAll("%2F%2F", "255 bytes");
  }

  private static Sale sale(int day, String country, int id) {
    return new Sale(LocalDate.of(2027, 1, day), country, id);
  }

  @Test
  void overwritingSaysWhatItReplaces() throws IOException {
    Path out = dir.resolve("out");
    write(List.of(sale(1, "DE", 1), sale(1, "FR", 2), sale(2, "DE", 3)), RowFormat.CSV, true, out);
    TextFiles.write(out.resolve("day=2027-01-01/Country Code=DE/part-m-00009.csv"), "id\n9\n");
    List<Sale> rerun = List.of(sale(1, "DE", 4), sale(3, "DE", 5));
    assertThatThrownBy(() -> write(rerun, RowFormat.CSV, true, out))
        .hasMessageContaining("--overwrite=partitions");
    assertThatThrownBy(() -> write(rerun, RowFormat.CSV, true, out, "--overwrite"))
        .hasMessageContaining("say what to replace");

    assertThat(write(rerun, RowFormat.CSV, true, out, "--overwrite=partitions").outputFiles())
        .isEqualTo(2);
    assertThat(RowJobs.read(out, RowFormat.CSV, Sale.class))
        .containsExactlyInAnyOrder(
            sale(1, "DE", 4), sale(1, "FR", 2), sale(2, "DE", 3), sale(3, "DE", 5));

    TextFiles.write(out.resolve("part-m-00000.csv"), "day,country code,id\n");
    assertThatThrownBy(() -> write(rerun, RowFormat.CSV, true, out, "--overwrite=partitions"))
        .hasMessageContainingAll("holds part-m-00000.csv", "--overwrite=all");
    write(rerun, RowFormat.CSV, true, out, "--overwrite=all");
    assertThat(RowJobs.read(out, RowFormat.CSV, Sale.class))
        .containsExactlyInAnyOrderElementsOf(rerun);
  }

  @Test
  void theDailyExampleReplacesOneDayAndKeepsEarlierRejects() throws Exception {
    TextFiles.write(
        dir.resolve("first"), "2027-01-01T10:00:00Z 200 /a\n2027-01-02T10:00:00Z 404 /b\nnoise\n");
    TextFiles.write(dir.resolve("again"), "2027-01-02T11:00:00Z 200 /c\nhum\n");
    new DailyDriver().execute(dir + "/first", dir + "/out");
    assertThat(TextFiles.parts(dir.resolve("out/_rejects"))).containsExactly("noise\n");
    assertThatThrownBy(
            () -> new DailyDriver().withOverwrite(true).execute(dir + "/again", dir + "/out"))
        .hasMessageContaining("say what to replace");
    assertThat(
            new DailyDriver()
                .withOverwritePartitions()
                .execute(dir + "/again", dir + "/out")
                .summary())
        .containsPattern("Replaced +1 file in 1 partition\\s+day=2027-01-02\\s");
    try (DuckDb duck = new DuckDb()) {
      assertThat(duck.run("SELECT day, status, path FROM '" + dir + "/out/*/*.parquet' ORDER BY 1"))
          .containsExactly("2027-01-01\t200\t/a", "2027-01-02\t200\t/c");
    }
    assertThat(TextFiles.parts(dir.resolve("out/_rejects"))).containsExactly("noise\n", "hum\n");
    assertThat(dir.resolve("out/_SUCCESS")).exists();
  }

  @Test
  void duckDbAndWeReadEachOthersPartitions() throws Exception {
    write(awkwardSales(), RowFormat.PARQUET, true, dir.resolve("out"));
    try (DuckDb duck = new DuckDb()) {
      duck.run(
          """
          CREATE TABLE sales AS FROM read_parquet('%s/out/**/*.parquet', hive_partitioning = true,
            hive_types = {day: date, 'Country Code': text})\
          """
              .formatted(dir));
      assertThat(duck.run("SELECT day, '<' || \"Country Code\" || '>', id FROM sales ORDER BY id"))
          .isEqualTo(described(asOthersSee(awkwardSales())));
      duck.run(
          """
          COPY (FROM sales WHERE "Country Code" SIMILAR TO '[aé%%].*') TO '%s/theirs'
            (FORMAT parquet, PARTITION_BY (day, "Country Code"))\
          """
              .formatted(dir));
    }
    assertThat(RowJobs.read(dir.resolve("theirs"), RowFormat.PARQUET, Sale.class))
        .containsExactlyInAnyOrderElementsOf(
            awkwardSales().stream()
                .filter(sale -> sale.country() != null && sale.country().matches("[aé%].*"))
                .toList());
  }

  /** Hive's layout has one folder for both null and empty text. */
  public static List<Sale> asOthersSee(List<Sale> sales) {
    return sales.stream()
        .map(sale -> "".equals(sale.country()) ? new Sale(sale.day(), null, sale.id()) : sale)
        .toList();
  }

  private static List<String> described(List<Sale> sales) {
    return sales.stream()
        .map(
            sale ->
                sale.day()
                    + "\t"
                    + (sale.country() == null ? null : "<" + sale.country() + ">")
                    + "\t"
                    + sale.id())
        .toList();
  }
}
