package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.internal.files.FileNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction finds the headers and the row ends of text where a job's reader does. */
class CompactTextTest {
  @TempDir Path dir;

  private String errors = "";

  private int compact(String... options) throws Exception {
    PrintStream before = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      return Tools.run(
          new Configuration(),
          Stream.of(Stream.of("compact"), Stream.of(options), Stream.of(dir + "/table"))
              .flatMap(part -> part)
              .toArray(String[]::new));
    } finally {
      System.setErr(before);
      errors = printed.toString(UTF_8);
    }
  }

  /** Adds files that are old enough to merge. A slash stands for a line end. */
  private void put(String folder, String suffix, String... texts) throws IOException {
    for (int i = 0; i < texts.length; i++) {
      Path file = TextFiles.write(dir.resolve("table/" + folder + "/" + i + suffix), "");
      try (OutputStream stored = Files.newOutputStream(file);
          OutputStream out = suffix.endsWith(".gz") ? new GZIPOutputStream(stored) : stored) {
        out.write(texts[i].replace('/', '\n').getBytes(UTF_8));
      }
      Files.setLastModifiedTime(file, FileTime.fromMillis(1000L * (i + 1)));
    }
  }

  private List<Path> files(String folder) throws IOException {
    try (Stream<Path> all = Files.list(dir.resolve("table/" + folder))) {
      return all.filter(file -> FileNames.isVisible(file.getFileName().toString())).toList();
    }
  }

  private List<String> texts(String folder) throws IOException {
    List<String> texts = new ArrayList<>();
    for (Path file : files(folder)) {
      texts.add(Files.readString(file).replace('\n', '/'));
    }
    return texts;
  }

  @Test
  void filesMergeOnlyIfTheirHeadersAgreeBelowAnyTitle() throws Exception {
    put(
        "title",
        ".csv",
        "Daily export/id,city/1,Oslo",
        "Daily export/id,country/2,Peru",
        "Daily export/id,city/3,Lund");
    put("excel", ".csv", "sep=,/a,b/1,2/", "sep=,/b,a/3,4/", "sep=,/a,b/5,6/");
    put("blank", ".csv", "/a;b/1;2/", "/b;a/3;4/", "/a;b/5;6/");
    put("broken", ".csv", "\"a/b\",c/1,2/", "\"a/b\",d/3,4/", "\"a/b\",c/5,6/");
    put("index", ".csv", ",a/0,x/", ",a/0,x/");

    assertThat(compact("--header=true")).as(errors).isZero();
    assertThat(texts("title"))
        .containsExactlyInAnyOrder(
            "Daily export/id,city/1,Oslo/3,Lund/", "Daily export/id,country/2,Peru");
    assertThat(texts("excel")).containsExactlyInAnyOrder("sep=,/a,b/1,2/5,6/", "sep=,/b,a/3,4/");
    assertThat(texts("blank")).containsExactlyInAnyOrder("/a;b/1;2/5;6/", "/b;a/3;4/");
    assertThat(texts("broken")).containsExactlyInAnyOrder("\"a/b\",c/1,2/5,6/", "\"a/b\",d/3,4/");
    assertThat(texts("index")).containsExactly(",a/0,x/0,x/");
  }

  @Test
  void whatAMergeCouldChangeIsLeft() throws Exception {
    put("wide-title", ".csv", "Export,daily/id,city/1,Oslo", "Export,daily/id,country/2,Peru");
    put("one-column", ".csv", "Export/id/1", "Export/age/2");
    put("row-names", ".csv", "a,b/r,x,y/s,x,y", "a,b/r,x,y/t,x,y");
    put("totals", ".csv", "city,n/Oslo,5/Total,5//", "city,n/Lund,7");
    put("footer", ".csv", "city,n/Oslo,5/Total,5/Printed on Monday,/", "city,n/Lund,7");
    put("tabs", ".tsv", "id\tv/1\t\"Open road", "id\tv/2\tVinyl 12\"");
    put("pretty", ".json", "{\"a\":1}/{/\"a\":2/}/", "{\"a\":3}/");
    put("keys", ".json", "{\"id\":1,\"_id\":2}/", "{\"_id\":3}/");

    assertThat(compact("--header=true")).as(errors).isZero();
    for (String folder :
        List.of(
            "wide-title",
            "one-column",
            "row-names",
            "totals",
            "footer",
            "tabs",
            "pretty",
            "keys")) {
      assertThat(texts(folder)).as(folder).hasSize(2);
    }
  }

  @Test
  void quotesThatAJobCanReadAreNoDamage() throws Exception {
    put("inches", ".csv", "id,v/1,pipe 12\"", "id,v/2,\"a/\"\"b\"");
    put("spark", ".csv", "id,v/1,\"12\\\"\"", "id,v/2,\"3\\\"\"");
    put("spaces", ".csv", "id, v/1, \"a,\"\"/\"", "id, v/2, b");
    put("own-total", ".csv", "city,n/Oslo,5/\"Total\",5", "city,n/Lund,7");
    put("prose", ".log", "\"Well", "then");
    put("bad-line", ".json", "{\"a\":/{\"a\":1}/", "/{\"a\":2}");

    assertThat(compact("--header=true")).as(errors).isZero();
    assertThat(texts("inches")).containsExactly("id,v/1,pipe 12\"/2,\"a/\"\"b\"/");
    assertThat(texts("spark")).containsExactly("id,v/1,\"12\\\"\"/2,\"3\\\"\"/");
    assertThat(texts("spaces")).containsExactly("id, v/1, \"a,\"\"/\"/2, b/");
    assertThat(texts("own-total")).containsExactly("city,n/Oslo,5/\"Total\",5/Lund,7/");
    assertThat(texts("prose")).containsExactly("\"Well/then/");
    assertThat(texts("bad-line")).containsExactly("{\"a\":/{\"a\":1}//{\"a\":2}/");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--header=true", "--header=false"})
  void aQuoteThatIsNotClosedFailsTheRunByName(String header) throws Exception {
    String[] texts = {"id,v/1,\"cut sho", "id,v/2,good/3,pipe 12\"/4,good"};
    put("t", ".csv", texts);

    assertThat(compact(header)).isEqualTo(1);
    assertThat(errors).contains("t/0.csv", "line 2: a quote is not closed");
    assertThat(texts("t")).containsExactlyInAnyOrder(texts);
  }

  @Row
  record Note(int id, String v) {}

  /** The damage, and most rows with quotes, lie past the bytes that show the header. */
  @ParameterizedTest
  @ValueSource(strings = {".csv", ".csv.gz"})
  void aLongFileIsFollowedToItsEnd(String suffix) throws Exception {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder("id,v/");
    for (int id = 0; id < 2000; id++) {
      String quoted = "\"" + "a,\"\"\r/".repeat(id == 900 ? 100_000 : random.nextInt(200)) + "\"";
      text.append(id).append(',').append(id % 3 == 0 ? quoted : "x".repeat(300)).append("\r/");
    }
    put("t", suffix, text + "0,\"cut", "id,v/1,b");
    assertThat(compact("--header=true")).isEqualTo(1);
    long line = 1 + text.chars().filter(c -> c == '/').count();
    assertThat(errors).contains("t/0" + suffix, "line " + line + ": a quote is not closed");

    put("t", suffix, text.toString(), "id,v/1,b");
    List<Note> before = RowJobs.read(dir.resolve("table"), RowFormat.CSV, Note.class);
    assertThat(compact("--header=true")).as(errors).isZero();
    assertThat(files("t")).hasSize(1);
    assertThat(RowJobs.read(dir.resolve("table"), RowFormat.CSV, Note.class))
        .hasSize(2001)
        .containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aStatedDialectSaysWhereRowsEnd() throws Exception {
    put("t", ".csv", "id,v/1,\"Open road/Total,1", "id,v/2,b\\");
    assertThat(compact("--header=true", "--dialect=copy")).isEqualTo(1);
    assertThat(errors).contains("t/1.csv", "line 2: the last row is cut short");
    assertThat(compact("--header=true", "--dialect=none")).isEqualTo(2);
    assertThat(compact("--header=true", "--dialect=unquoted")).as(errors).isZero();
    assertThat(texts("t")).containsExactly("id,v/1,\"Open road/Total,1/2,b\\/");
  }
}
