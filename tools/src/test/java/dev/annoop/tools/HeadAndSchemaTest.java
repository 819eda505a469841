package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.Compiled;
import dev.annoop.harness.Items;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.harness.ToolRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code head} shows a table's rows, and {@code schema} prints what reads them. */
@Tag("slow")
class HeadAndSchemaTest {
  @TempDir Path dir;

  private static String tool(Object... arguments) throws Exception {
    ToolRun run = ToolRun.of(arguments);
    return run.exit() == 0 ? run.out() : "exit " + run.exit();
  }

  private String readAsPrinted(RowFormat format, Path input) throws Exception {
    return Compiled.of(tool("schema", "--name", "Printed", input), "Printed", dir)
        .read(format, input);
  }

  @Test
  void headOpensOnlyWhatItNeedsAndSendsNoControlCharacters() throws Exception {
    TextFiles.write(
        dir.resolve("t/day=1/a.csv"),
        "\uFEFFReport;;\r\n\r\nid;note;n\r\n007;\"\033[2J\n\u009b\u202e\";1\r\n");
    TextFiles.write(dir.resolve("t/day=2/b.csv"), "id,other\n8," + "x".repeat(70) + "\n9,y\n");
    TextFiles.write(dir.resolve("t/day=3/c.csv"), "PAR1 and then damage");

    assertThat(tool("head", "-n", 2, dir + "/t"))
        .isEqualTo(
            """
            id   note                     n  day  other
            007  \\u001b[2J\\n\\u009b\\u202e  1  1
            8                                2    %s...
            """
                .formatted("x".repeat(57)));
    assertThat(tool("head", "--json", "-n", 1, dir + "/t"))
        .isEqualTo(
            "{\"id\":\"007\",\"note\":\"\\u001B[2J\\n"
                + "\\u009b\\u202e\",\"n\":\"1\",\"day\":\"1\"}\n");
    assertThat(tool("head", dir + "/t")).isEqualTo("exit 1");
    assertThat(
            tool("head", "--json", TextFiles.write(dir.resolve("part-r-00000"), "a \"b\t1\nc\n")))
        .isEqualTo(
            "{\"column1\":\"a \\\"b\",\"column2\":\"1\"}\n{\"column1\":\"c\",\"column2\":null}\n");
  }

  @Test
  void headFailsAtARowThatIsWiderThanItsColumns() throws Exception {
    Path file = TextFiles.write(dir.resolve("ragged"), "a\tb\n".repeat(300) + "a\tb\tc\n");
    assertThat(ToolRun.of("head", "-n", 400, file).err())
        .contains("the row has 3 cells, but the first rows have at most 2");
  }

  @Test
  void textKeepsWhatAGuessCouldLose() throws Exception {
    Path file =
        TextFiles.write(
            dir.resolve("site=x/Sales 2027.csv"),
            "id,zip,price,sold,day,at,zoned,mixed,big\n"
                + "1,01234,1.50,true,2027-01-02,2027-01-02"
                + " 03:04:05,2027-01-02T03:04:05+01:00,1,1.234\n"
                + "2,99999,2,false,,,,x,12\n");
    assertThat(tool("schema", file))
        .isEqualTo(
            """
            import dev.annoop.Row;
            import java.math.BigDecimal;
            import java.time.LocalDate;
            import java.time.LocalDateTime;

            // For @InputRows(RowFormat.CSV). The types are inferred from 2 rows at the start of 1 file.
            @Row
            record Sales2027(
                Long id,
                String zip,
                BigDecimal price,
                Boolean sold,
                LocalDate day,
                LocalDateTime at,
                String zoned,
                String mixed,
                String big,
                String site) {}
            """);
    assertThat(tool("schema", TextFiles.write(dir.resolve("bare.csv"), "1,a\n2,b\n")))
        .isEqualTo("exit 2");
  }

  @Test
  void anyNameStaysText() throws Exception {
    String row =
        "{\"class\":1,\"a\\\"b */ \\\\u000a\":\"x\",\"名\\n"
            + "\":true,\"2nd\":1.50,\"toString\":[1,\"a\"],\"row\":{\"list\":[{\"row\":1e5}],\"`${x}';"
            + " --\":{}},\"day\":3}\n";
    TextFiles.write(dir.resolve("t/day=3/a.json"), row.replace(",\"day\":3", ""));
    assertThat(readAsPrinted(RowFormat.JSON, dir.resolve("t"))).isEqualTo(row);
    assertThat(tool("schema", "--ddl", dir + "/t"))
        .doesNotContain("${", "名")
        .containsOnlyOnce("CREATE");
  }

  @Test
  void aRecordWouldHaveTooManyColumns() throws Exception {
    Path file =
        TextFiles.write(
            dir.resolve("wide.csv"),
            IntStream.range(0, 300).mapToObj(i -> "c" + i).collect(joining(","))
                + "\n"
                + "1,".repeat(299)
                + "2\n");
    assertThat(readAsPrinted(RowFormat.CSV, file)).endsWith("\"c298\":1,\"c299\":2}\n");
  }

  @Row
  record Old(int id, String gone) {}

  @Row
  record New(long id, List<String> tags) {}

  @ParameterizedTest
  @EnumSource(names = {"JSON", "AVRO", "PARQUET", "ORC"})
  void filesWhoseColumnsDifferGetOneRecord(RowFormat format) throws Exception {
    RowJobs.write(dir.resolve("t/day=2027-01-01"), format, List.of(new Old(1, "a")));
    RowJobs.write(
        dir.resolve("t/day=2027-01-02"), format, List.of(new New(1L << 40, List.of("b"))));
    assertThat(tool("schema", dir + "/t")).contains("LocalDate day");
    assertThat(readAsPrinted(format, dir.resolve("t")).lines())
        .containsExactlyInAnyOrder(
            "{\"id\":1,\"gone\":\"a\",\"day\":\"2027-01-01\",\"tags\":null}",
            "{\"id\":1099511627776,\"gone\":null,\"day\":\"2027-01-02\",\"tags\":[\"b\"]}");
  }

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PARQUET", "ORC"})
  void everyTypeIsReadAsItWasWritten(RowFormat format) throws Exception {
    Path file = RowJobs.write(dir.resolve("t"), format, Items.NESTS);
    String expected =
        Files.readString(RowJobs.write(dir.resolve("json"), RowFormat.JSON, Items.NESTS));
    assertThat(readAsPrinted(format, file)).isEqualTo(expected);
    assertThat(tool("head", "--json", file)).isEqualTo(expected);
  }

  @Test
  void spellingsOfOneNameAreOneColumn() throws Exception {
    TextFiles.write(dir.resolve("t/Shop_No=1/a.csv"), "id,amount\n1,5\n");
    TextFiles.write(dir.resolve("t/shopno=2/b.csv"), "Amount;ID\n5.5;2\n");
    assertThat(tool("schema", dir + "/t"))
        .contains("@InputRows(RowFormat.CSV)", "    Long id,\n    BigDecimal amount,\n")
        .doesNotContain("No field", "optional");
    assertThat(readAsPrinted(RowFormat.CSV, dir.resolve("t")).lines())
        .containsExactlyInAnyOrder(
            "{\"id\":1,\"amount\":5,\"Shop_No\":1}", "{\"id\":2,\"amount\":5.5,\"Shop_No\":2}");
    assertThat(tool("head", dir + "/t"))
        .isEqualTo(
            """
            id  amount  Shop_No
            1   5       1
            2   5.5     2
            """);
  }

  @Test
  void aJobFindsEachFilesSeparatorUnlessTheRecordStatesOne() throws Exception {
    TextFiles.write(dir.resolve("a.csv"), "id;n\n1;2\n");
    TextFiles.write(dir.resolve("b.tsv"), "id\tn\n1\t2\n");
    assertThat(tool("schema", dir)).contains("@InputRows(RowFormat.CSV)");
  }

  @Test
  void anExactKeyBesideAnotherSpellingStaysApart() throws Exception {
    Path file = TextFiles.write(dir.resolve("a.json"), "{\"id\":1,\"_id\":\"x\"}\n{\"id\":2}\n");
    assertThat(tool("schema", file)).contains("Long id", "No field can take the column \"_id\"");
    assertThat(tool("head", file)).isEqualTo("id  _id\n1   x\n2\n");
  }

  @Row
  record Narrow(float amount, int count, String tier) {}

  @Row
  record Wide(double amount, double count, long tier) {}

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PARQUET", "ORC"})
  void numbersWidenAndAConflictIsNamed(RowFormat format) throws Exception {
    Path table = dir.resolve("t");
    RowJobs.write(table.resolve("a"), format, List.of(new Narrow(0.5f, 1, "gold")));
    RowJobs.write(table.resolve("b"), format, List.of(new Wide(0.1, 2, 3)));
    assertThat(tool("schema", table))
        .contains("Double amount", "Double count", "String tier")
        .containsOnlyOnce("disagree")
        .containsPattern("the column \"tier\" is String in .*/t/a/.* and Long in .*/t/b/");
    assertThat(readAsPrinted(format, table).lines())
        .containsExactlyInAnyOrder(
            "{\"amount\":0.5,\"count\":1.0,\"tier\":\"gold\"}",
            "{\"amount\":0.1,\"count\":2.0,\"tier\":\"3\"}");
  }

  @Test
  void foldersAreTextAlsoAboveJson() throws Exception {
    TextFiles.write(dir.resolve("t/month=09/a\n\\u000a.json"), "{\"tier\":\"gold\"}\n");
    TextFiles.write(dir.resolve("t/month=10/a.json"), "{\"tier\":3}\n");
    assertThat(tool("schema", dir + "/t"))
        .contains("\n    String month)", "the column \"tier\" is String in");
    assertThat(readAsPrinted(RowFormat.JSON, dir.resolve("t")).lines())
        .containsExactlyInAnyOrder(
            "{\"tier\":\"gold\",\"month\":\"09\"}", "{\"tier\":3,\"month\":\"10\"}");
  }

  @Test
  void schemaNotesBadInputAndReadsOn() throws Exception {
    TextFiles.write(
        dir.resolve("t/a.json"), "{\"id\":1}\n{\"id\":2,\"no\n{\"id\":3,\"late\":true}\n");
    TextFiles.write(dir.resolve("t/b.json.gz"), "\037 cut");
    ToolRun schema = ToolRun.of("schema", dir + "/t");
    assertThat(schema.printed()).contains("Long id", "Boolean late", "from 2 rows");
    assertThat(schema.err()).contains("a.json: line 2", "b.json.gz").hasLineCount(2);

    ToolRun head = ToolRun.of("head", dir + "/t");
    assertThat(head).extracting(ToolRun::exit, ToolRun::out).containsExactly(1, "id\n1\n");
    assertThat(tool("schema", "--ddl", dir + "/t")).isEqualTo("exit 1");
    assertThat(tool("schema", dir + "/t/b.json.gz")).isEqualTo("exit 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "3,\"cut sho"})
  void aCutLineOfCsvLeavesTheRowsBeforeIt(String last) throws Exception {
    TextFiles.write(dir.resolve("a.csv"), "id,note\n1,a\n2,b\n" + last);
    ToolRun schema = ToolRun.of("schema", dir);
    assertThat(schema.printed()).contains("Long id", "from 2 rows");
    assertThat(schema.err()).contains("a.csv: line 4").hasLineCount(1);
  }

  @Test
  void schemaPassesOverNothingThatCouldBeReadInTwoWays() throws Exception {
    Path file = TextFiles.write(dir.resolve("a.csv"), "id,n\n1,2\n2,3\n3,\\N\n");
    assertThat(ToolRun.of("schema", file).err()).startsWith("schema: ").contains("text or null");
    TextFiles.write(file, "country,day,amount\nDE,2027-01-01,5\nFR,2027-01-01,7\nTotal,,12\n");
    assertThat(ToolRun.of("schema", file).err()).startsWith("schema: ").contains("line 4");
    assertThat(ToolRun.of("head", file).err()).startsWith("head: ").contains("line 4");
  }

  @Test
  void aColumnWithNoNameIsShownAndRead() throws Exception {
    Path file = TextFiles.write(dir.resolve("a.csv"), "\"\",\"city\"\n\"7\",\"Oslo\"\n");
    assertThat(tool("head", file)).isEqualTo("column1  city\n7        Oslo\n");
    assertThat(readAsPrinted(RowFormat.CSV, file)).isEqualTo("{\"column1\":7,\"city\":\"Oslo\"}\n");
  }

  @Test
  void anArchiveIsTheFolderThatItHolds() throws Exception {
    Path zip = Files.createDirectory(dir.resolve("t")).resolve("t.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (String name : List.of("day=1/a.csv", "__MACOSX/a.csv", "day=2/b.csv.gz")) {
        out.putNextEntry(new ZipEntry(name));
        GZIPOutputStream gzip = name.endsWith(".gz") ? new GZIPOutputStream(out) : null;
        (gzip == null ? out : gzip).write("id,city\n7,Oslo\n".getBytes(UTF_8));
        if (gzip != null) {
          gzip.finish();
        }
      }
    }
    assertThat(tool("head", zip)).isEqualTo("id  city  day\n7   Oslo  1\n7   Oslo  2\n");
    assertThat(readAsPrinted(RowFormat.CSV, zip))
        .isEqualTo(
            "{\"id\":7,\"city\":\"Oslo\",\"day\":1}\n{\"id\":7,\"city\":\"Oslo\",\"day\":2}\n");
    assertThat(ToolRun.of("schema", "--ddl", zip).refusal()).contains("in an archive");
    assertThat(ToolRun.of("head", TextFiles.write(dir.resolve("t.7z"), "7z")).refusal())
        .contains("does not read .7z");
  }

  @Test
  void headLeavesOutNoRowOfALargeFile() throws Exception {
    TextFiles.write(
        dir.resolve("a.csv"), "id,text\n" + ("1," + "x".repeat(5 << 20) + "\n").repeat(15));
    TextFiles.write(dir.resolve("b.csv"), "id,text\n2,y\n");
    assertThat(tool("head", "-n", 15, dir).lines().skip(1))
        .hasSize(15)
        .allMatch(row -> row.startsWith("1"));
  }
}
