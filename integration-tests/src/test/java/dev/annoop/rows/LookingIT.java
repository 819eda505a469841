package dev.annoop.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.Project;
import dev.annoop.harness.Spark;
import dev.annoop.tools.Tools;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.NativeCodeLoader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code head} shows a table's rows, and {@code schema} prints what reads them. */
class LookingIT {
  @TempDir Path dir;

  /** The tests' log goes to standard output, and Hadoop warns there once. */
  @BeforeAll
  static void warnOfNoNativeLibrary() {
    NativeCodeLoader.isNativeCodeLoaded();
  }

  private String tool(Object... arguments) throws Exception {
    PrintStream before = System.out;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    try {
      int exit =
          Tools.run(
              new Configuration(),
              Stream.of(arguments).map(Object::toString).toArray(String[]::new));
      return exit == 0 ? out.toString(UTF_8) : "exit " + exit;
    } finally {
      System.setOut(before);
    }
  }

  private String readAsPrinted(RowFormat format, Path input) throws Exception {
    return Compiled.of(tool("schema", "--name", "Printed", input), "Printed", dir)
        .read(format, input);
  }

  @Test
  void headOpensOnlyWhatItNeedsAndSendsNoControlCharacters() throws Exception {
    Project.write(
        dir.resolve("t/day=1/a.csv"),
        "\uFEFFReport;;\r\n\r\nid;note;n\r\n007;\"\033[2J\n\u009b\u202e\";1\r\n");
    Project.write(dir.resolve("t/day=2/b.csv"), "id,other\n8," + "x".repeat(70) + "\n9,y\n");
    Project.write(dir.resolve("t/day=3/c.csv"), "PAR1 and then damage");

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
    assertThat(tool("head", "--json", Project.write(dir.resolve("part-r-00000"), "a \"b\t1\nc\n")))
        .isEqualTo(
            "{\"column1\":\"a \\\"b\",\"column2\":\"1\"}\n{\"column1\":\"c\",\"column2\":null}\n");
  }

  @Test
  void textKeepsWhatAGuessCouldLose() throws Exception {
    Path file =
        Project.write(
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
    assertThat(tool("schema", Project.write(dir.resolve("bare.csv"), "1,a\n2,b\n")))
        .isEqualTo("exit 2");
  }

  @Test
  void anyNameStaysText() throws Exception {
    String row =
        "{\"class\":1,\"a\\\"b */ \\\\u000a\":\"x\",\"名\\n"
            + "\":true,\"2nd\":1.50,\"toString\":[1,\"a\"],\"row\":{\"list\":[{\"row\":1e5}],\"`${x}';"
            + " --\":{}},\"day\":3}\n";
    Project.write(dir.resolve("t/day=3/a.json"), row.replace(",\"day\":3", ""));
    assertThat(readAsPrinted(RowFormat.JSON, dir.resolve("t"))).isEqualTo(row);
    assertThat(tool("schema", "--ddl", dir + "/t"))
        .doesNotContain("${", "名")
        .containsOnlyOnce("CREATE");
  }

  @Test
  void aRecordWouldHaveTooManyColumns() throws Exception {
    Path file =
        Project.write(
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
    Path file = RowJobs.write(dir.resolve("t"), format, PeersIT.NESTS);
    String expected =
        Files.readString(RowJobs.write(dir.resolve("json"), RowFormat.JSON, PeersIT.NESTS));
    assertThat(readAsPrinted(format, file)).isEqualTo(expected);
    assertThat(tool("head", "--json", file)).isEqualTo(expected);
  }

  @Row
  record Sale(
      long id,
      @Column(name = "it's") String note,
      @Column(precision = 9, scale = 2) BigDecimal price,
      LocalDate sold) {}

  @Test
  @Tag("spark")
  void sparkRunsTheStatementsAndReadsTheRows() throws Exception {
    List<String> sql = new ArrayList<>();
    List<Sale> sales =
        List.of(new Sale(1, "a,b", new BigDecimal("1.50"), LocalDate.of(2027, 1, 2)));
    List<RowFormat> formats =
        List.of(RowFormat.CSV, RowFormat.JSON, RowFormat.PARQUET, RowFormat.ORC);
    for (RowFormat format : formats) {
      Path table = dir.resolve("it's; " + format);
      RowJobs.write(table.resolve("shop=7"), format, sales);
      sql.addAll(List.of(tool("schema", "--ddl", "--name", format + "_sales", table).split(";\n")));
      sql.add(
          "SELECT id, `it's`, CAST(price AS DECIMAL(9,2)), sold, shop FROM "
              + format
              + "_sales WHERE CAST(id AS STRING) != 'id'");
    }
    for (RowFormat format : List.of(RowFormat.AVRO, RowFormat.PARQUET, RowFormat.ORC)) {
      RowJobs.write(dir.resolve("nests" + format), format, PeersIT.NESTS);
      sql.addAll(List.of(tool("schema", "--ddl", dir.resolve("nests" + format)).split(";\n")));
      sql.add("SELECT id, tags[0], counts['k'], item.price FROM nests" + format + " WHERE id = 1");
    }
    assertThat(new Spark(dir).run(sql))
        .isEqualTo(
            Stream.concat(
                    Collections.nCopies(4, "[1,a,b,1.50,2027-01-02,7]").stream(),
                    Collections.nCopies(3, "[1,x,3,-12.345]").stream())
                .toList());
  }

  @Test
  void aTableIsNotDeclaredFromAHeaderThatRepeatsAName() throws Exception {
    Path file = Project.write(dir.resolve("twice.csv"), "a,a,b\n1,2,3\n");

    assertThat(Tools.run(new Configuration(), "schema", "--ddl", file.toString())).isEqualTo(2);
  }
}
