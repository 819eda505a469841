package dev.annoop.tests.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;

/** What released versions wrote still opens, whole. These files must never be written again. */
class StoredPartitionsTest extends JobTest {
  /** Release 0.2.0 wrote it. */
  private static final Path PARTITIONS = Path.of("src/test/resources/stored/partitions-v1");

  @Row
  record Noted(String day, String item, String note) {}

  private static JobSpec copy(RowFormat from, RowFormat to) {
    return JobSpec.named("test")
        .mapper(Mapper.class, NullWritable.class, Noted.class)
        .combineSmallFiles()
        .inputRows(from, Noted.class)
        .outputRows(to, Noted.class);
  }

  private List<String> rows(Object table) throws IOException {
    return lines(copy(RowFormat.CSV, RowFormat.JSON), table.toString()).stream()
        .map(row -> row.replaceAll("\"\\w+\":", "").replace('"', '\''))
        .toList();
  }

  @Test
  void partitionsKeepNullAndEmptyValuesApart() throws IOException {
    // Without a dialect or a text for nulls, an empty cell of CSV is empty text.
    assertThat(rows(PARTITIONS.toAbsolutePath()))
        .containsExactlyInAnyOrder(
            "{'mon','tea','plain'}",
            "{'mon',null,''}",
            "{'mon','',''}",
            "{null,'','a,b'}",
            "{'',null,'x'}",
            "{'a/b','null','y'}");
  }

  @Test
  void anEmptyPartitionIsReplacedWithoutItsNullNeighbour() throws IOException {
    FileUtils.copyDirectory(PARTITIONS.toFile(), dir.resolve("table").toFile());
    write("in", "{\"day\": \"mon\", \"item\": \"\", \"note\": \"new\"}\n");
    run(
            copy(RowFormat.JSON, RowFormat.CSV).partitionBy("day", "item"),
            "--overwrite=partitions",
            "@/in",
            "@/table")
        .succeeded();
    assertThat(rows("@/table")).hasSize(6).contains("{'mon','','new'}", "{'mon',null,''}");
  }
}
