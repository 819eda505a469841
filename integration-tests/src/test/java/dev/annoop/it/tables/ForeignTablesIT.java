package dev.annoop.it.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.MapReduceJob;
import dev.annoop.Param;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.examples.rows.TfIdfDriver;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables that other tools have written, or that a run must not harm. */
class ForeignTablesIT {
  @TempDir Path dir;

  @Row
  record Fact(int month, String city, Instant hour, BigDecimal rate, int id) {}

  @Row
  record Item(String user, String item, @Column(optional = true) String note) {}

  @Row
  record Daily(int day, int id) {}

  private JobDriver writing(List<?> rows, String... partitions) {
    Class<?> row = rows.get(0).getClass();
    return RowJobs.driver(
        RowJobs.emitting(
                NullWritable.class, Collections.nCopies(rows.size(), NullWritable.get()), row, rows)
            .outputRows(RowFormat.CSV, row)
            .partitionBy(partitions));
  }

  private JobResult run(JobDriver driver, String option, String output) throws IOException {
    return driver.execute(
        option, TextFiles.write(dir.resolve("once"), "once").toString(), dir + "/" + output);
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/0.json,day=1,Delta",
    "_spark_metadata/0,day=1,Spark stream",
    ".hoodie/hoodie.properties,day=1,Hudi",
    "metadata/v1.metadata.json,data,Iceberg",
    "base_0000005/_orc_acid_version,base_0000005,Hive",
    "delta_6_6/_orc_acid_version,delta_6_6,Hive"
  })
  void tablesWithALogAreRefusedByName(String mark, String folder, String kind) throws IOException {
    TextFiles.write(dir.resolve("lake/t/" + mark), "");
    TextFiles.write(dir.resolve("lake/t/" + folder + "/part-00000.csv"), "day,id\n1,7\n");
    for (String input :
        List.of(
            "lake",
            "lake/t",
            "lake/t/" + folder,
            "lake/*/*/*.csv",
            "lake/t/" + folder + "/part-00000.csv")) {
      assertThatThrownBy(() -> RowJobs.read(dir.resolve(input), RowFormat.CSV, Daily.class))
          .as(input)
          .hasMessageContainingAll(kind, "--bare-files");
      assertThat(RowJobs.read(dir.resolve(input), RowFormat.CSV, Daily.class, "--bare-files"))
          .containsExactly(new Daily(1, 7));
    }
    TextFiles.write(dir.resolve("lake/_SUCCESS"), "");
    TextFiles.write(dir.resolve("lake/t/_SUCCESS"), "");
    for (String output : List.of("lake", "lake/t", "lake/t/" + folder)) {
      assertThatThrownBy(() -> run(writing(List.of(new Daily(1, 8))), "--overwrite", output))
          .as(output)
          .hasMessageContaining(kind);
    }
    TextFiles.write(dir.resolve("lake/other/metadata/a.csv"), "day,id\n2,9\n");
    assertThat(RowJobs.read(dir.resolve("lake"), RowFormat.CSV, Daily.class, "--exclude=t/**"))
        .containsExactly(new Daily(2, 9));
  }

  private static Fact fact(String city, int id) {
    return new Fact(1, city, Instant.parse("2027-01-01T10:00:00Z"), new BigDecimal("1.50"), id);
  }

  @Test
  void foldersAreComparedByValue() throws IOException {
    TextFiles.write(
        dir.resolve("t/month=01/city=New%20York/hour=2027-01-01 10%3A00%3A00/rate=1.5/a.csv"),
        "id\n1\n");
    TextFiles.write(
        dir.resolve("t/month=02/city=Oslo/hour=2027-01-01T10%3A00%3A00Z/rate=1.50/a.csv"),
        "id\n2\n");
    TextFiles.write(dir.resolve("t/_SUCCESS"), "");
    run(
        writing(List.of(fact("New York", 3)), "month", "city", "hour", "rate"),
        "--overwrite=partitions",
        "t");
    assertThat(RowJobs.read(dir.resolve("t"), RowFormat.CSV, Fact.class))
        .extracting(Fact::id)
        .containsExactlyInAnyOrder(2, 3);
    assertThat(dir.resolve("t/month=01")).doesNotExist();

    TextFiles.write(
        dir.resolve("t/month=Jan/city=Oslo/hour=2027-01-01T10%3A00%3A00Z/rate=1/a.csv"), "id\n2\n");
    assertThatThrownBy(
            () ->
                run(
                    writing(List.of(fact("Oslo", 4)), "month", "city", "hour", "rate"),
                    "--overwrite=partitions",
                    "t"))
        .hasMessageContaining("'Jan' is not an int");
  }

  @Test
  void emptyTextAndNullAreTwoPartitions() throws IOException {
    run(writing(List.of(fact(null, 1), fact("", 2)), "city"), "--threads=1", "t");
    run(writing(List.of(fact("", 3)), "city"), "--overwrite=partitions", "t");
    assertThat(RowJobs.read(dir.resolve("t"), RowFormat.CSV, Fact.class))
        .containsExactlyInAnyOrder(fact(null, 1), fact("", 3));
    run(writing(List.of(fact(null, 4)), "city"), "--overwrite=partitions", "t");
    assertThat(RowJobs.read(dir.resolve("t"), RowFormat.CSV, Fact.class))
        .containsExactlyInAnyOrder(fact(null, 4), fact("", 3));
  }

  @Test
  void aPartitionColumnMayStartWithAnUnderscore() throws IOException {
    TextFiles.write(dir.resolve("t/_day=1/a"), "id\n7\n");
    assertThat(RowJobs.read(dir.resolve("t"), RowFormat.CSV, Daily.class))
        .containsExactly(new Daily(1, 7));
  }

  @Test
  void aFolderFarAboveTheArgumentIsNoColumn() throws IOException {
    TextFiles.write(dir.resolve("user=bob/exports/a"), "ann,pen\n");
    JobSpec spec = JobSpec.named("read").inputRows(RowFormat.CSV, Item.class, "", false);
    assertThat(RowJobs.read(dir.resolve("user=bob/exports"), spec))
        .containsExactly(new Item("ann", "pen", null));
    assertThat(RowJobs.read(dir.resolve("user=bob"), spec))
        .containsExactly(new Item("bob", "ann", "pen"));
  }

  @Test
  void anInputWithNoFilesEmptiesNoOutput() throws IOException {
    TextFiles.write(dir.resolve("landing/a.log._COPYING_"), "");
    Path part = TextFiles.write(dir.resolve("out/part-m-00000"), "earlier");
    for (JobDriver driver : List.of(writing(List.of(new Daily(1, 1))), new TfIdfDriver())) {
      assertThatThrownBy(() -> driver.execute("--overwrite", dir + "/landing", dir + "/out"))
          .hasMessageContaining("--allow-empty");
      assertThat(part).exists();
    }
    new TfIdfDriver().execute("--overwrite", "--allow-empty", dir + "/landing", dir + "/out");
    assertThat(part).doesNotExist();
  }

  @MapReduceJob(mapper = OwnOptionMapper.class, reducers = 0)
  interface OwnOption {}

  static class OwnOptionMapper extends Mapper<Long, String, String, String> {
    @Param String allowEmpty;
    @Param boolean bareFiles;

    @Override
    protected void map(Long offset, String line, Context context)
        throws IOException, InterruptedException {
      context.write(allowEmpty, Boolean.toString(bareFiles));
    }
  }

  @Test
  void aJobsOwnFieldWinsOverANewerOption() {
    JobTester tester =
        JobTester.of(new OwnOptionDriver().withBareFiles(true))
            .options("--allow-empty", "mine")
            .file("a", "once");
    assertThat(tester.run().lines()).containsExactly("mine\ttrue");
    assertThatThrownBy(tester.file("_delta_log/0.json", "")::run).hasMessageContaining("Delta");
  }

  @Test
  void earlierSkipListsStayBesideANewDay() throws IOException {
    JobDriver driver =
        RowJobs.driver(RowJobs.copy(Daily.class, RowFormat.CSV, RowFormat.CSV).partitionBy("day"));
    for (int day = 1; day <= 2; day++) {
      driver.execute(
          "--overwrite=partitions",
          "--skip-bad-records=1",
          TextFiles.write(dir.resolve("in" + day), "day,id\n" + day + ",1\nbad\n").toString(),
          dir + "/t");
    }
    assertThat(TextFiles.parts(dir.resolve("t/_skipped"))).hasSize(2);
  }

  @Test
  void duckDbsTableIsOneThatPartitionsCanBeReplacedIn() throws Exception {
    try (DuckDb duck = new DuckDb()) {
      duck.run(
          "COPY (SELECT range AS day, 0 AS id FROM range(2)) TO '%s/t' (FORMAT csv, PARTITION_BY (day))"
              .formatted(dir));
    }
    run(writing(List.of(new Daily(1, 5)), "day"), "--overwrite=partitions", "t");
    assertThat(RowJobs.read(dir.resolve("t"), RowFormat.CSV, Daily.class))
        .containsExactly(new Daily(0, 0), new Daily(1, 5));
  }

  static class Reflects extends Mapper<Object, Object, Object, Object> {
    @Override
    protected void setup(Context context) throws IOException {
      try {
        // As Parquet's own reader does.
        ((org.apache.hadoop.mapreduce.Counter)
                context
                    .getClass()
                    .getMethod("getCounter", String.class, String.class)
                    .invoke(context, "a", "b"))
            .increment(1);
      } catch (ReflectiveOperationException e) {
        throw new IOException(e);
      }
    }
  }

  @Test
  void librariesCanReflectOnTheContext() {
    JobSpec spec =
        JobSpec.named("reflect")
            .mapper(Reflects.class, LongWritable.class, Text.class)
            .combineSmallFiles();
    assertThat(
            JobTester.of(RowJobs.driver(spec))
                .file("a", "x")
                .file("b", "y")
                .run()
                .counter("a", "b"))
        .isEqualTo(2);
  }
}
