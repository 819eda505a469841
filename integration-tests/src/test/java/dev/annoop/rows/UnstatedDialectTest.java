package dev.annoop.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.runtime.Output;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text whose dialect is not stated is read in the one way that a person would, or not at all. */
class UnstatedDialectTest {
  @TempDir Path dir;

  @Row
  record Titled(int id, String name) {}

  @Row
  record Place(String city, String land) {}

  @Row
  record Triple(String a, String b, int n) {}

  @Row
  record Keyed(@Column(optional = true) String id) {}

  /** A slash stands for a line end. */
  private Path file(String text) throws IOException {
    return Files.writeString(dir.resolve("file"), text.replace('/', '\n'));
  }

  private <R> List<R> read(RowFormat format, Class<R> row, String text) throws IOException {
    List<R> whole = RowJobs.read(file(text), format, row);
    assertThat(RowJobs.read(file(text), format, row, "--max-split-size=7"))
        .containsExactlyInAnyOrderElementsOf(whole);
    return whole;
  }

  @Test
  void hivesNullIsNeitherTextNorABadRecord() throws IOException {
    assertThatThrownBy(
            () ->
                RowJobs.read(
                    file("id,name/1,\\N/"), RowFormat.CSV, Titled.class, "--skip-bad-records=1"))
        .hasMessageContainingAll("line 2", "dialect", "nulls");
    assertThat(RowJobs.write(dir, RowFormat.CSV, List.of(new Titled(1, "\\N"))))
        .hasContent("id,name\n1,\"\\N\"\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\t", "\001"})
  void aQuoteThatMayBeTextSwallowsNoRows(String separator) throws IOException {
    JobSpec spec = JobSpec.named("read").inputRows(RowFormat.TSV, Titled.class, separator, false);
    assertThatThrownBy(
            () ->
                RowJobs.read(
                    file("1|\"Open road/2|Plain/3|Vinyl 12\"/4|Last".replace("|", separator)),
                    spec))
        .hasMessageContainingAll("Dialect.UNQUOTED", "Dialect.RFC4180");
    assertThat(RowJobs.read(file("1|\"two/lines\"".replace("|", separator)), spec))
        .containsExactly(new Titled(1, "two\nlines"));
  }

  @Test
  void sparksQuotesNameTheirDialect() {
    assertThatThrownBy(() -> read(RowFormat.CSV, Titled.class, "id,name/1,\"say \\\"hi\\\" now\"/"))
        .hasMessageContaining("Dialect.SPARK");
  }

  @Test
  void filesThatWereJoinedWithCat() throws IOException {
    List<Place> both = List.of(new Place("Oslo", "NO"), new Place("Lund", "SE"));
    assertThat(read(RowFormat.CSV, Place.class, "city,land/Oslo,NO/city,land/Lund,SE"))
        .isEqualTo(both);
    assertThat(
            read(
                RowFormat.CSV,
                Place.class,
                "\uFEFFcity,land\r/Oslo,NO\r/\uFEFFcity,land\r/Lund,SE"))
        .isEqualTo(both);
    assertThatThrownBy(
            () -> read(RowFormat.CSV, Place.class, "city,land/Oslo,NO/land,city/SE,Lund"))
        .hasMessageContainingAll("line 3", "another order");
    List<Place> likeTheHeader = List.of(new Place("city", "land"));
    assertThat(
            RowJobs.read(
                RowJobs.write(dir, RowFormat.CSV, likeTheHeader), RowFormat.CSV, Place.class))
        .isEqualTo(likeTheHeader);
  }

  @Row
  record Marks(char x, char y) {}

  @Test
  void aQuotedEmptyRowCountsWhereAFolderGivesThePrimitive() throws IOException {
    Path table = dir.resolve("table");
    Files.writeString(
        Files.createDirectories(table.resolve("id=7")).resolve("part.csv"),
        "name\n\"\"\n\n\",\"\nAnn\n");
    assertThat(RowJobs.read(table, RowFormat.CSV, Titled.class))
        .containsExactly(new Titled(7, ""), new Titled(7, ","), new Titled(7, "Ann"));
    assertThat(read(RowFormat.CSV, Titled.class, "id,name/\"\",\"\"/1,Ann"))
        .containsExactly(new Titled(1, "Ann"));
  }

  @Test
  void charsThatLookLikeAnEmptyRowOrTheHeaderAreReadBack() throws IOException {
    List<Marks> rows = List.of(new Marks(' ', ','), new Marks('x', 'y'), new Marks('"', '"'));
    assertThat(RowJobs.read(RowJobs.write(dir, RowFormat.CSV, rows), RowFormat.CSV, Marks.class))
        .isEqualTo(rows);
  }

  @Test
  void aRowLikeTheHeaderIsQuotedWhereOnlyNullsAreStated() {
    assertThat(
            JobTester.of(new PlacesDriver())
                .file("a", "city,land\ncity,\"land\"\nOslo,land\n")
                .run()
                .parts())
        .containsExactly("city,land\ncity,\"land\"\nOslo,land\n");
  }

  @InputRows(RowFormat.CSV)
  @OutputRows(value = RowFormat.CSV, nulls = "NA")
  @MapReduceJob(reducers = 0)
  static class PlacesMapper extends Mapper<NullWritable, Place, NullWritable, Place> {}

  @Test
  void rowsAboveTheHeaderAreNoTitle() throws IOException {
    assertThatThrownBy(() -> read(RowFormat.CSV, Triple.class, "x,y,1/z,w,2/a,b,n/q,r,3"))
        .hasMessageContainingAll("line 1 fits the row", "header = false");
    assertThat(read(RowFormat.CSV, Place.class, "Our shops,/city,land/Oslo,NO"))
        .containsExactly(new Place("Oslo", "NO"));
  }

  @Test
  void theHeaderShowsThatTheSeparatorHasSpaces() throws IOException {
    assertThat(read(RowFormat.CSV, Titled.class, "id, name/1, Ann/2, \" B,/C\"/"))
        .containsExactly(new Titled(1, "Ann"), new Titled(2, " B,\nC"));
    assertThat(read(RowFormat.CSV, Place.class, "city | land/Oslo | NO"))
        .containsExactly(new Place("Oslo", "NO"));
    assertThat(read(RowFormat.CSV, Titled.class, "id,name/1, Ann"))
        .containsExactly(new Titled(1, " Ann"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads=1", "--skip-bad-files=1", "--max-split-size=5"})
  void theSummaryCountsTheLinesThatWerePassedOver(String option) {
    JobTester.Run run =
        JobTester.of(RowJobs.driver(RowJobs.copy(Place.class, RowFormat.CSV, RowFormat.JSON)))
            .file("a", "Shops\ncity,land\n1,1\n,\n\ncity,land\n2,2\n")
            .options(option)
            .run();
    assertThat(run.result().summary()).contains("2 read").containsPattern("Passed over +4 lines");
  }

  @Test
  void aKeyThatStandsBesideTheExactOneIsAnotherColumn() throws IOException {
    String both = "{\"_id\":\"k1\",\"id\":\"7\"}/";
    String one = "{\"_id\":\"k2\"}/";
    assertThat(read(RowFormat.JSON, Keyed.class, both + one))
        .containsExactly(new Keyed("7"), new Keyed(null));
    assertThatThrownBy(() -> read(RowFormat.JSON, Keyed.class, one + both))
        .hasMessageContaining("two columns");
    assertThat(read(RowFormat.JSON, Keyed.class, one)).containsExactly(new Keyed("k2"));
  }

  private static JobTester asText(Class<?> type, Object value) {
    return JobTester.of(
            RowJobs.driver(
                RowJobs.emitting(
                    NullWritable.class, List.of(NullWritable.get()), type, List.of(value))))
        .file("a", "once");
  }

  @Test
  void aRowAsPlainTextIsQuotedWhereItWouldBeCut() {
    assertThat(asText(Place.class, new Place("a\tb", "c\nd")).run().parts())
        .containsExactly("\"a\tb\"\t\"c\nd\"\n");
    assertThat(asText(Place.class, new Place("", "a,b")).run().parts()).containsExactly("\ta,b\n");
  }

  @MapReduceJob(mapper = HalvesMapper.class, reducers = 0)
  interface Halves {}

  static class HalvesMapper extends Mapper<Long, String, String, String> {
    @SideOutput Output<String> notes;

    @Override
    protected void map(Long offset, String line, Context context)
        throws IOException, InterruptedException {
      if (line.equals("side")) {
        notes.write("\uD83D");
      }
      try {
        context.write("lost", "\uD83D");
      } catch (IllegalArgumentException e) {
        context.write("whole", line);
      }
    }
  }

  @Test
  void halfACharacterIsAnErrorAndAFailedWriteLeavesNothing() {
    assertThatThrownBy(asText(String.class, "\uD83D")::run).hasMessageContaining("surrogate");
    assertThatThrownBy(JobTester.of(new HalvesDriver()).file("a", "side")::run)
        .hasMessageContaining("surrogate");
    assertThat(JobTester.of(new HalvesDriver()).file("a", "x").run().lines())
        .containsExactly("whole\tx");
  }
}
