package dev.annoop.tests.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.Dialect;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.harness.RowJobs;
import dev.annoop.runtime.Output;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.rows.RowField;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text whose dialect is not stated is read in the one way that a person would, or not at all. */
@Tag("slow")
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

  @Row
  record Noted(String name, @Column(optional = true) String note) {}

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

  @Row
  record Sale(String country, LocalDate day, int amount) {}

  private static final String SALES = "country,day,amount/DE,2027-01-01,5/FR,2027-01-01,7/";

  @ParameterizedTest
  @ValueSource(
      strings = {
        SALES + "Total,,12",
        SALES + "Total,,12/" + SALES,
        SALES + "Total,,12//\uFEFF" + SALES,
        SALES + "Total,,12/,,/Printed on Monday,,/\"Page 1, of 1\"",
        SALES + "Grand Total: ,,12\r/,,\r//",
        "day;country;amount/2027-01-01;DE;5/;;/;Summe;5/",
        "\"country\",\"day\",\"amount\"/\"DE\",\"\",\"5\"//\"TOTAL\",\"\",\"5\"/\"\",\"\",\"\""
      })
  void aLastLineOfTotalsIsNeitherARowNorABadRecord(String text) throws IOException {
    Path file = file(text);
    for (String option : List.of("--skip-bad-records=1", "--max-split-size=7")) {
      assertThatThrownBy(() -> RowJobs.read(file, RowFormat.CSV, Sale.class, option))
          .hasMessageContainingAll("line 4: the last line", "totals", "Remove it", "dialect");
    }
  }

  @Row
  record Grouped(int id, @Column(optional = true) Integer amount) {}

  @Test
  void aHeaderOnSeveralLinesIsRefused() {
    assertThatThrownBy(() -> read(RowFormat.CSV, Grouped.class, ",amount/,sum/id,/1,5"))
        .hasMessageContaining("on several lines");
  }

  @Test
  void aRowThatOnlyResemblesTotalsIsRead() throws IOException {
    Sale total = new Sale("Total", null, 12);
    assertThat(read(RowFormat.CSV, Sale.class, SALES + "Total,,12/IT,,1")).contains(total);
    assertThat(read(RowFormat.CSV, Sale.class, SALES + "Total,,12//San Marino,,1")).contains(total);
    assertThat(read(RowFormat.CSV, Sale.class, "country,day,amount/Total,,12")).contains(total);
    assertThat(read(RowFormat.CSV, Triple.class, "a,b,n/BP,UK,1/Total,FR,2")).hasSize(2);
    assertThat(
            RowJobs.read(
                file(SALES + "Total,,12"),
                JobSpec.named("read")
                    .inputRows(RowFormat.CSV, Sale.class)
                    .inputDialect(Dialect.RFC4180)))
        .contains(total);
  }

  /** Returns the text, once it has been read back. Null states no text for nulls. */
  private String roundTrip(String nulls, List<?> rows) throws IOException {
    Class<?> row = rows.get(0).getClass();
    JobSpec writing =
        RowJobs.emitting(
                NullWritable.class, Collections.nCopies(rows.size(), NullWritable.get()), row, rows)
            .outputRows(RowFormat.CSV, row);
    JobSpec reading = JobSpec.named("read").inputRows(RowFormat.CSV, row);
    String text =
        JobTester.of(RowJobs.driver(nulls == null ? writing : writing.outputNulls(nulls)))
            .file("a", "once")
            .run()
            .parts()
            .get(0);
    assertThat(
            RowJobs.read(
                Files.writeString(dir.resolve("written"), text),
                nulls == null ? reading : reading.inputNulls(nulls)))
        .usingRecursiveComparison()
        .isEqualTo(rows);
    return text;
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "")
  void ourOwnLastRowIsQuotedIfItResemblesTotals(String nulls) throws IOException {
    // Enough rows to fill the writer's buffer more than once.
    assertThat(roundTrip(nulls, Collections.nCopies(4000, new Sale("Total", null, 12))))
        .isEqualTo("country,day,amount\n" + "Total,,12\n".repeat(3999) + "\"Total\",,12\n");
  }

  @Row
  @SuppressWarnings("ArrayRecordComponent")
  record Blob(Integer size, byte[] bytes) {}

  @Row
  @SuppressWarnings("ArrayRecordComponent")
  record Bytes(byte[] bytes) {}

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"", "NA"})
  void aRowOfNullsIsReadBack(String nulls) throws IOException {
    assertThat(roundTrip(nulls, List.of(new Blob(null, null), new Blob(null, new byte[0]))))
        .startsWith("NA".equals(nulls) ? "size,bytes\nNA,NA\n" : "size,bytes\n\"\",\n");
    assertThat(roundTrip(nulls, List.of(new Bytes(null), new Bytes(new byte[0]), new Bytes(null))))
        .hasLineCount(4);
  }

  @Test
  void whereAnEmptyCellIsNullOnlyColumnsOfTextMakeSeparatorsARow() throws IOException {
    assertThat(roundTrip("", List.of(new Place(null, null), new Place(null, ""))))
        .isEqualTo("city,land\n,\n,\"\"\n");
    assertThat(
            RowJobs.read(
                file("size,bytes/,/1,/"),
                JobSpec.named("read").inputRows(RowFormat.CSV, Blob.class).inputNulls("")))
        .containsExactly(new Blob(1, null));
  }

  @Row
  record Indexed(int column1, String city) {}

  @Row
  record Twice(@Column(name = "column1.1") int index, String column1) {}

  @ParameterizedTest
  @ValueSource(strings = {",city/0,Oslo/1,Lund", "\"\",\"city\"/\"0\",\"Oslo\"/\"1\",\"Lund\""})
  void aColumnWithoutANameIsKnownByItsPlace(String text) throws IOException {
    assertThat(read(RowFormat.CSV, Indexed.class, text))
        .containsExactly(new Indexed(0, "Oslo"), new Indexed(1, "Lund"));
    assertThat(columnsOf(text)).containsExactly("column1", "city");
    assertThat(read(RowFormat.CSV, Twice.class, text.replace("city", "column1")))
        .containsExactly(new Twice(0, "Oslo"), new Twice(1, "Lund"));
  }

  @Test
  void separatorsAfterTheLastNameMakeAColumnOnlyIfItHasValues() throws IOException {
    assertThat(columnsOf("a,b,c,,/1,2,3,,/4,5,6,x,")).containsExactly("a", "b", "c", "column4");
  }

  private List<String> columnsOf(String text) throws IOException {
    Configuration conf = new Configuration();
    long length = Files.size(file(text));
    try (PieceBytes bytes = new FileBytes(conf, List.of(), new byte[0], true)) {
      return Formats.of(RowFormat.CSV, conf)
          .schemas()
          .read(
              new RowSpec(RowFormat.CSV, Object[].class),
              Piece.whole("file:" + file(text), length),
              bytes)
          .columns()
          .stream()
          .map(RowField::name)
          .toList();
    }
  }

  @Test
  void rowsAboveTheHeaderAreNoTitle() throws IOException {
    assertThatThrownBy(() -> read(RowFormat.CSV, Triple.class, "x,y,1/z,w,2/a,b,n/q,r,3"))
        .hasMessageContainingAll("line 1 fits the row", "header = false");
    assertThat(read(RowFormat.CSV, Place.class, "Our shops,/city,land/Oslo,NO"))
        .containsExactly(new Place("Oslo", "NO"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b/x,y",
        "n,m,a/1,x,y",
        "a,x,y/p,q,r/s,t,u",
        "x;y;1/z;w;2/u;v;3",
        "x,y,z,1/x,y,z,2/x,y,z,3"
      })
  void aTableOfAnotherShapeAboveTheHeaderIsNoTitle(String above) {
    assertThatThrownBy(() -> read(RowFormat.CSV, Triple.class, above + "/a,b,n/q,r,3"))
        .hasMessageContaining("looks like a row of another table");
  }

  @Test
  void aFewLinesOfValuesAboveAnEmptyRowAreAPreamble() throws IOException {
    String line = "Balance,May,12.5,EUR/";
    assertThat(read(RowFormat.CSV, Triple.class, line.repeat(9) + "/a,b,n/q,r,3"))
        .containsExactly(new Triple("q", "r", 3));
    assertThatThrownBy(() -> read(RowFormat.CSV, Triple.class, line.repeat(10) + "/a,b,n/q,r,3"))
        .hasMessageContaining("looks like a row of another table");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Id,Stock,/,,/sku,id,price/a,b,1", "Id,7//id,price/a,1", "Id,7/x,y,id/a,b,c"})
  void aLabelWithTheOnlyColumnsNameIsNoHeader(String text) {
    assertThatThrownBy(() -> read(RowFormat.CSV, Keyed.class, text))
        .hasMessageContaining("either could be its header");
  }

  @Test
  void aTitleIsNoHeaderAboveOneWithAnotherSeparator() {
    assertThatThrownBy(() -> read(RowFormat.CSV, Noted.class, "Name/name;note/a;b"))
        .hasMessageContaining("either could be its header");
  }

  @Test
  void aRowMayHoldTheOnlyColumnsName() throws IOException {
    assertThat(read(RowFormat.CSV, Keyed.class, "id,n/id,1/a,id//id,n/b,2"))
        .containsExactly(new Keyed("id"), new Keyed("a"), new Keyed("b"));
  }

  @Test
  void labelsWithTheirValuesAreATitle() throws IOException {
    assertThat(
            read(
                RowFormat.CSV,
                Triple.class,
                "Sales, by shop, in euros/From,May,/To,June,/By,Finance,/,,/a,b,n/q,r,3"))
        .containsExactly(new Triple("q", "r", 3));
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

  @ParameterizedTest
  @ValueSource(strings = {"city,land/a,b/\"city\",\"land\"", "\"city\",\"land\"/a,b/city,land"})
  void theHeaderAgainWithOtherQuotesIsNoRow(String text) {
    assertThatThrownBy(() -> read(RowFormat.CSV, Place.class, text))
        .hasMessageContaining("the header again");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"city,land,zip/a,b,1/city,phone,land/c,5,d", "city,land/a,b/city, land/c,d"})
  void aLaterHeaderWithOtherColumnsIsNoRow(String text) {
    assertThatThrownBy(() -> read(RowFormat.CSV, Place.class, text))
        .hasMessageContaining("the header again");
  }

  @Row
  record Person(String name, @Column(optional = true) String city) {}

  @Test
  void aTitleWithOneOfTheColumnsIsNoHeader() throws IOException {
    assertThatThrownBy(
            () -> read(RowFormat.CSV, Person.class, "Name,Jane/Date,today/name,city/a,Bonn"))
        .hasMessageContaining("either could be its header");
    assertThat(read(RowFormat.CSV, Person.class, "name,age/a,7/name,8"))
        .containsExactly(new Person("a", null), new Person("name", null));
  }

  @Test
  void aSpaceWithNoWidthIsNoPartOfAName() throws IOException {
    assertThat(read(RowFormat.CSV, Person.class, "name,city\u200b/a,Bonn"))
        .containsExactly(new Person("a", "Bonn"));
  }

  @Row
  record Renamed(@Column(aliases = "mail", optional = true) String email) {}

  @Test
  void anAliasYieldsOnlyWithinItsOwnObject() throws IOException {
    String old = "{\"mail\":\"old\"}/";
    String both = "{\"email\":\"a\",\"mail\":\"x\"}/{\"mail\":\"x\",\"email\":\"b\"}/";
    assertThat(read(RowFormat.JSON, Renamed.class, old + both + old))
        .extracting(Renamed::email)
        .containsExactly("old", "a", "b", "old");
  }

  @Row
  record Numbered(long id) {}

  @Test
  void theKitSaysWhyRowsDoNotFitTheirClass() {
    JobTester.Run run =
        JobTester.of(RowJobs.driver(RowJobs.copy(Keyed.class, RowFormat.JSON, RowFormat.JSON)))
            .rows("a.json", List.of(new Keyed("seven")))
            .run();
    assertThatThrownBy(() -> run.rows(Numbered.class)).hasMessageContaining("seven");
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
