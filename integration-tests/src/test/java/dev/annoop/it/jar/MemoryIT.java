package dev.annoop.it.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Below the stated limits, no buffer grows with the number of runs, columns or values. */
@Tag("faults")
class MemoryIT {
  @TempDir Path dir;

  private Command.Result run(int megabytes, String job, Object... arguments) throws Exception {
    Path jar = Project.jarWithTestJobs(Project.FORMATS_JAR, dir);
    return Project.run(
            jar,
            dir,
            Map.of("HADOOP_OPTS", "-Xmx" + megabytes + "m"),
            "dev.annoop.testjobs." + job + "Driver",
            Arrays.asList(arguments),
            "out")
        .await();
  }

  private Path count(int records) throws IOException {
    return TextFiles.write(dir.resolve("count-" + records), Integer.toString(records));
  }

  @Test
  void manyRunsOfLargeRecords() throws Exception {
    for (int i = 0; i < 150; i++) {
      TextFiles.write(dir.resolve("in/" + i), (100 + i) + "x".repeat(7 << 20));
    }
    run(1024, "Obedient", "in").succeeded();
    assertThat(dir.resolve("out/part-r-00000")).hasSize(150L * (4 + (7 << 20)));
  }

  @Test
  void onlyNewOnNearlyAsManyFilesAsTheLimit() throws Exception {
    for (int i = 0; i < 250_000; i++) {
      TextFiles.write(dir.resolve("in/" + i / 1000 + "/" + i + ".log"), "word " + i + "\n");
    }
    Command.Result result =
        Project.run(
                Project.JOB_JAR,
                dir,
                Map.of("HADOOP_OPTS", "-Xmx256m"),
                "grep",
                "--pattern=word",
                "--only-new",
                "in",
                "out")
            .await()
            .succeeded();
    assertThat(result.err()).contains("250,000 read");
  }

  @ParameterizedTest
  @CsvSource({"HundredColumns,400000", "FiveHundredColumns,100000"})
  void wideRowsIntoParquetPartitions(String job, int rows) throws Exception {
    run(1024, job, count(rows)).succeeded();
    try (DuckDb duck = new DuckDb()) {
      assertThat(
              duck.run(
                  "SELECT count(a.j.j), count(DISTINCT bucket) FROM '" + dir + "/out/*/*.parquet'"))
          .containsExactly(rows + "\t6");
    }
  }

  @Test
  void aCombinerOnOneKeysSortedValues() throws Exception {
    run(1024, "Distinct", count(20_000_000)).succeeded();
    assertThat(TextFiles.parts(dir.resolve("out"))).containsExactly("hot\t10000000\n");
  }

  @Test
  void nestedRowsOnAJoinsFirstSide() throws Exception {
    assertThat(run(1024, "NestedJoin", "--nested", count(2_000_000), "--other", count(1)).err())
        .contains("Swap the sides")
        .doesNotContain("OutOfMemory");
  }

  @Test
  void anAvroBlockThatInflates() throws Exception {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type": "record", "name": "R", "fields": [{"name": "city", "type": "string"}, {"name": "id", "type": "int"}]}
                """);
    GenericData.Record shop = new GenericData.Record(schema);
    shop.put(0, "x".repeat(1 << 20));
    shop.put(1, 1);
    try (DataFileWriter<Object> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(schema))
            .setCodec(CodecFactory.deflateCodec(1))
            .setSyncInterval(200 << 20)
            .create(schema, dir.resolve("in").toFile())) {
      for (int i = 0; i < 190; i++) {
        writer.append(shop);
      }
    }
    assertThat(run(160, "ReadAvro", "--skip-bad-files=1", "in").err())
        .contains("a block that is larger than", "the limit for a heap of")
        .doesNotContain("OutOfMemory");
  }
}
