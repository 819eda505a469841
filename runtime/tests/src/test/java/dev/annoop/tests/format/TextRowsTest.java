package dev.annoop.tests.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.RowJobs;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.NullWritable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables and JSON as people and their tools save them. */
@SuppressWarnings("StringConcatToTextBlock") // The line ends are the point.
class TextRowsTest {
  private static final List<Order> CLEAN =
      List.of(new Order(1, "Zoë, \"Z\"", LocalDate.of(2027, 1, 2)), new Order(2, "", null));

  @TempDir Path dir;

  @Row
  record Order(int orderId, String name, LocalDate day) {}

  private <R> List<R> read(RowFormat format, Class<R> row, String text, String... options)
      throws IOException {
    return RowJobs.read(Files.writeString(dir.resolve("file"), text), format, row, options);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orderId,name,day\n1,\"Zoë, \"\"Z\"\"\",2027-01-02\n2,,\n",
        "\uFEFFOrder ID;NAME;Day\r\n1;Zoë, \"Z\";2 Jan 2027\r\n;;\r\n\r\n2;;",
        "sep=|\n"
            + "Orders of the \"week\n\n"
            + "day|extra|name|order_id|\n"
            + "January 2nd, 2027|x|Zoë, \"Z\"|1.0|\n"
            + " |x|| 2 \n",
        "\"Order\n"
            + "ID\"\t\"name\"\t\"day\"\r"
            + "\"1\"\t\"Zoë, \"\"Z\"\"\"\t\"2027/1/2 00:00:00\"\r"
            + "\"\"\t\"\"\t\"\"\r"
            + "\"2\"\t\"\"\t\"\"\r"
      })
  void tables(String text) throws IOException {
    assertThat(read(RowFormat.CSV, Order.class, text)).isEqualTo(CLEAN);
    assertThat(read(RowFormat.CSV, Order.class, text, "--max-split-size=17"))
        .containsExactlyInAnyOrderElementsOf(CLEAN);
    assertThat(
            RowJobs.read(
                Files.writeString(dir.resolve("wide"), text, StandardCharsets.UTF_16LE),
                RowFormat.TSV,
                Order.class,
                "--charset=UTF-16LE"))
        .isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '#',
      textBlock =
          """
          1,a,01/02/2027    | line 2, column day: '01/02/2027' is not a date. Unless it has a year of four digits
          1,a,2027-02-30    | '2027-02-30' is not a date. There is no such day
          1,a,2027-02-03 4:05 | is not a date. It has a time of day
          1,a,2027-02-03T04:05Z | is not a date. It has a zone
          "1,000",a,        | no separator between thousands
          1.000,a,          | no separator between thousands
          1.5,a,            | '1.5' is not an int
          2147483648,a,     | is not an int
          1e999999999,a,    | is not an int
          ,a,               | column orderId: there is no value
          1,a,b,            | line 2: the row has 4 cells, but the header has 3
          1,"a"b,           | a closing quote has text after it
          """)
  void badRecordsAreNamedOrSkipped(String line, String message) throws IOException {
    String text = "orderId,name,day\n" + line + "\n2,,\n";
    assertThatThrownBy(() -> read(RowFormat.CSV, Order.class, text))
        .hasMessageContainingAll(dir + "/file", message);
    assertThat(read(RowFormat.CSV, Order.class, text, "--skip-bad-records=1"))
        .containsExactly(CLEAN.get(1));
  }

  @Test
  void theShareOfBadRecordsCountsTheRowsThatWhereLeavesOut() throws IOException {
    String text = "orderId,name,day\n" + "1,,\n".repeat(990) + "x,,\n" + "2,,\n".repeat(10);
    assertThat(read(RowFormat.CSV, Order.class, text, "--skip-bad-records=1%", "--where=orderId=2"))
        .hasSize(10);
    assertThatThrownBy(
            () ->
                read(
                    RowFormat.CSV,
                    Order.class,
                    text,
                    "--skip-bad-records=0.05%",
                    "--where=orderId=2"))
        .hasMessageContaining("1 of 1001 records are bad");
  }

  @Test
  void aConditionOnAnUnknownFieldListsTheFields() {
    assertThatThrownBy(() -> read(RowFormat.CSV, Order.class, "", "--where=colour=red"))
        .hasMessageContaining("Use one of orderId, name, day.");
  }

  @Test
  void anUnclosedQuoteEndsAHugeFileAtOnce() throws IOException {
    Path file =
        Files.writeString(dir.resolve("huge"), "orderId,name,day\n1,\"a\nb\",\n2,\"open,\n");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(10L << 30);
    }
    JobSpec spec =
        JobSpec.named("huge")
            .mapper(RowJobs.Keep.class, NullWritable.class, NullWritable.class)
            .inputRows(RowFormat.CSV, Order.class);
    assertThatThrownBy(
            () ->
                RowJobs.driver(spec).execute("--skip-bad-records=9", file.toString(), dir + "/out"))
        .hasMessageContaining("line 4: a quote is not closed within 8.0 MB");
  }

  @Test
  void anUnclosedQuoteMakesItsFileBad() throws IOException {
    String text = "orderId,name,day\n1,\"open,\n" + "2,,\n".repeat(100);
    assertThat(
            read(
                RowFormat.CSV,
                Order.class,
                text,
                "--skip-bad-files=1",
                "-Dmapreduce.input.linerecordreader.line.maxlength=50"))
        .isEmpty();
  }

  @Test
  void aFaultInALaterChunkHasItsLine() {
    assertThatThrownBy(
            () ->
                read(
                    RowFormat.CSV,
                    Order.class,
                    "orderId,name,day\r\n" + "1,\"a\r\nb\",\r\n".repeat(500) + "x,,\r\n",
                    "--max-split-size=1k"))
        .hasMessageContaining("line 1002, column orderId");
  }

  @Test
  void aFileWithoutAHeader() throws IOException {
    assertThatThrownBy(() -> read(RowFormat.CSV, Order.class, "2,,\n"))
        .hasMessageContaining("header = false");
    assertThatThrownBy(() -> read(RowFormat.CSV, Order.class, "orderId,name,Day,DAY\n"))
        .hasMessageContaining("2 columns that could be day");
    assertThat(read(RowFormat.CSV, Order.class, "\n\n")).isEmpty();
    assertThat(
            RowJobs.read(
                Files.writeString(dir.resolve("a"), "\uFEFF2:::more\n"),
                JobSpec.named("a").inputRows(RowFormat.CSV, Order.class, ":", false)))
        .containsExactly(CLEAN.get(1));
  }

  @Row
  record Times(
      @Column(pattern = "dd/MM/yyyy") LocalDate day, LocalDateTime clock, Instant instant) {}

  @Row
  record Zoned(@Column(pattern = "yyyy-MM-dd HH:mm [zzzz][z]") Instant at) {}

  @ParameterizedTest
  @CsvSource({
    "2027-11-07 01:30 PST, 09:30",
    "2027-11-07 01:30 PDT, 08:30",
    "2027-10-31 02:30 CET, 01:30",
    "2027-07-01 12:00 MST, 19:00",
    "2027-01-01 12:00 AEST, 02:00",
    "2027-07-01 12:00 GMT, 12:00",
    "2027-07-01 12:00 UTC, 12:00",
    "2027-07-01 12:00 GMT+02:00, 10:00",
    "2027-07-01 12:00 Europe/London, 11:00",
    "2027-11-07 01:30 Pacific Standard Time, 09:30",
    "2027-07-01 12:00 British Summer Time, 11:00"
  })
  void aZonesNameMeansItsOwnOffset(String text, String inUtc) throws IOException {
    assertThat(read(RowFormat.CSV, Zoned.class, "at\n" + text))
        .containsExactly(new Zoned(Instant.parse(text.substring(0, 10) + "T" + inUtc + ":00Z")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"BST", "CST", "IST"})
  void aZonesNameWithSeveralMeaningsIsRefused(String zone) {
    assertThatThrownBy(() -> read(RowFormat.CSV, Zoned.class, "at\n2027-07-01 12:00 " + zone))
        .hasMessageContaining("several meanings");
  }

  @Test
  void timesKeepTheirZonesOrTheirLackOfOne() throws IOException {
    Times times =
        new Times(
            LocalDate.of(2027, 2, 1),
            LocalDateTime.of(2027, 1, 2, 15, 4),
            Instant.parse("2027-01-02T01:34:05.500Z"));
    assertThat(
            read(
                RowFormat.CSV,
                Times.class,
                "day,clock,instant\n01/02/2027,02-Jan-2027 3:04 PM,2027-01-02 03:04:05.5+01:30"))
        .containsExactly(times);
    assertThat(RowJobs.write(dir, RowFormat.CSV, List.of(times, new Times(null, null, null))))
        .hasContent(
            "day,clock,instant\n01/02/2027,2027-01-02T15:04:00,2027-01-02T01:34:05.500Z\n,,\"\"\n");
    assertThatThrownBy(
            () -> read(RowFormat.CSV, Times.class, "day,clock,instant\n,,2027-01-02 03:04"))
        .hasMessageContaining("with a zone");
    assertThatThrownBy(
            () -> read(RowFormat.CSV, Times.class, "day,clock,instant\n,2027-01-02 03:04Z,"))
        .hasMessageContaining("with no zone");
  }

  @ParameterizedTest
  @ValueSource(strings = {"A\nB\n", "\uFEFFA\r\n\r\nB", "AB", "[A,B]", "[\nA,\nB\n]\n", "pretty"})
  void jsonInAnyLayout(String layout) throws IOException {
    String a =
        "{\"order_id\": 1, \"more\": [\n"
            + "{\"orderId\": 7}\n"
            + "], \"Name\": \"Zo\\u00eb, \\\"Z\\\"\", \"day\": \"2027-01-02\"}";
    String b = "{\"orderId\": \"2\", \"name\": \"\", \"day\": null}";
    String text =
        layout.equals("pretty")
            ? b + "\n" + a.replace("{\"order_id", "{\n  \"order_id").replace("2\"}", "2\"\n}")
            : layout.replace("B", b).replace("A", a.replace("\n", ""));
    assertThat(read(RowFormat.JSON, Order.class, text)).containsExactlyInAnyOrderElementsOf(CLEAN);
    assertThat(read(RowFormat.JSON, Order.class, text, "--max-split-size=21"))
        .containsExactlyInAnyOrderElementsOf(CLEAN);
  }

  @Test
  void badJson() throws IOException {
    String good = "{\"orderId\":2,\"name\":\"\",\"day\":null}\n";
    Map<String, String> faults =
        Map.of(
            "{\"orderId\":2,\"na",
            "line 1: it is not valid JSON",
            "{\"orderId\":[2],\"name\":\"\",\"day\":null}",
            "an array is not an int",
            "{\"orderId\":2,\"orderId\":3,\"name\":\"\",\"day\":null}",
            "has both",
            "7",
            "must be a JSON object",
            "{\"x\":" + "[".repeat(5000) + "]".repeat(5000) + "}",
            "depth");
    for (Map.Entry<String, String> fault : faults.entrySet()) {
      String text = fault.getKey() + "\n" + good;
      assertThatThrownBy(() -> read(RowFormat.JSON, Order.class, text))
          .hasMessageContaining(fault.getValue());
      assertThat(read(RowFormat.JSON, Order.class, text, "--skip-bad-records=1"))
          .containsExactly(CLEAN.get(1));
    }
    assertThatThrownBy(
            () -> read(RowFormat.JSON, Order.class, "[\n" + good, "--skip-bad-records=1"))
        .hasMessageContaining("not valid JSON");
  }

  @Test
  void aSpreadsheetShowsFormulasAsText() {
    assertThat(JobTester.of(new SheetDriver()).file("a", "=1;2\n@x\n-1.5\n-1+2").run().parts())
        .containsExactly("\uFEFForderId;name;day\n0;\"'=1;2\";\n-5;'@x;\n-8;-1.5;\n-13;'-1+2;\n");
  }

  @Test
  void asTextARowIsItsFields() {
    assertThat(JobTester.of(new FilesDriver()).file("d/a", "abc").run().lines())
        .containsExactly("d/a,3,\"a,b\",");
  }

  @Row
  record Price(
      @Column(decimalComma = true) BigDecimal exact,
      @Column(decimalComma = true) Double near,
      @Column(decimalComma = true) Integer whole) {}

  @Test
  void plainTextKeepsItsDecimalPoint() {
    List<Price> prices = List.of(new Price(new BigDecimal("1.234"), 1.5, 1000));
    assertThat(
            JobTester.of(
                    RowJobs.driver(
                        RowJobs.emitting(
                            NullWritable.class, List.of(NullWritable.get()), Price.class, prices)))
                .file("a", "once")
                .run()
                .lines())
        .containsExactly("1.234\t1.5\t1000");
  }

  @Test
  void aDecimalCommaIsReadWhereTheFieldSaysSo() throws IOException {
    String header = "exact;near;whole\n";
    assertThat(
            read(
                RowFormat.CSV,
                Price.class,
                header + "2,50;-1.234,5;1.000\n1,000; 1,5E3 ;1,000\n;1,000;7\n"))
        .containsExactly(
            new Price(new BigDecimal("2.50"), -1234.5, 1000),
            new Price(new BigDecimal("1.000"), 1500.0, 1),
            new Price(null, 1.0, 7));
    List<Price> prices =
        List.of(new Price(new BigDecimal("1.234"), 1.5e-9, 1000), new Price(null, Double.NaN, -1));
    Path written = RowJobs.write(dir, RowFormat.CSV, prices);
    assertThat(RowJobs.read(written, RowFormat.CSV, Price.class)).isEqualTo(prices);
    for (String number : List.of("2.50", "0.125", "1,234.5", "1,2,3", ",")) {
      assertThatThrownBy(() -> read(RowFormat.CSV, Price.class, header + number + ";;\n"))
          .hasMessageContaining("line 2, column exact");
    }
  }
}
