package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.Command;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.harness.ToolRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code schema --ddl} refuses what {@code head} shows and Hive would read in another way. */
class HiveRefusalsTest {
  @TempDir Path dir;

  private static String refusal(Object... arguments) throws Exception {
    ToolRun.of(Stream.concat(Stream.of("head"), Stream.of(arguments)).toArray()).printed();
    return ToolRun.of(Stream.concat(Stream.of("schema", "--ddl"), Stream.of(arguments)).toArray())
        .refusal();
  }

  /** A slash ends a line, and a plus starts another file. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          csv  | id,note/1,"a/b"/             |         | 0.csv, line 2: a cell has a line break
          csv  | src,dst/a,b/+dst,src/c,d/    |         | 1.csv: Hive takes columns by position, and this file has 'dst'
          csv  | Daily export/id,city/1,Oslo/ |         | line 1: the header must be the first line
          csv  | a,b/1,2/+a;b/1;2/            |         | 1.csv: its separator is not that of
          csv  | a,b/1,2/,/                   |         | line 3: it is no row
          csv  | a, b/1, x/                   |         | it would read ' x' where a job reads 'x'
          csv  | a,b/1,12" pipe/              |         | a quote inside a cell
          csv  | a,a,b/1,2,3/                 |         | repeats a name
          csv  | a,b/1,""/                    | rfc4180 | it would read null where a job reads ''
          csv  | a,b/a,b/                     | rfc4180 | the same as the header
          csv  | a,b/1,C:\\temp/              | spark   | Hive would drop its '\\'
          csv  | a,b/1,x\\ty/                 | copy    | it would read 'xty' where a job reads 'x\\ty'
          json | [{"a":1},{"a":2}]/           |         | one object on each line
          json | {/"a":1/}/                   |         | one object on each line
          json | {"a":1}//{"a":2}/            |         | no blank line
          json | {"a":1234567890123456.78}/   |         | rounds JSON's fractions
          json | {"user_id":1}/{"userId":2}/  |         | some files call it 'userId'
          """)
  void text(String suffix, String files, String dialect, String reason) throws Exception {
    String[] contents = files.replace('/', '\n').split("\\+", -1);
    for (int i = 0; i < contents.length; i++) {
      TextFiles.write(dir.resolve(i + "." + suffix), contents[i]);
    }
    assertThat(dialect == null ? refusal(dir) : refusal("--dialect", dialect, dir))
        .contains(reason);
  }

  @Test
  void noLineAndNoFileIsTooLateToCount() throws Exception {
    TextFiles.write(
        dir.resolve("long/a.csv"), "id,note\n" + "1,a\n".repeat(20_000) + "2,\"a\nb\"\n");
    assertThat(refusal(dir.resolve("long"))).contains("line 20002");
    for (int i = 0; i < 200; i++) {
      TextFiles.write(dir.resolve("many/" + (100 + i) + ".csv"), i == 1 ? "b,a\n" : "a,b\n");
    }
    assertThat(refusal(dir.resolve("many"))).contains("101.csv");
  }

  @Test
  void bytesThatHadoopWouldNotDecode() throws Exception {
    Path file = Files.writeString(dir.resolve("a.csv"), "id,city\n1,Köln\n", ISO_8859_1);
    assertThat(refusal("--charset=ISO-8859-1", dir)).contains("Hive reads UTF-8");
    TextFiles.write(file, "id,city\n1,Oslo\n");
    new Command(dir, Map.of(), "xz", file).await().succeeded();
    assertThat(refusal(dir)).contains("would not decompress");
  }

  @Test
  void filesThatAreNotOneTablesFolders() throws Exception {
    Path file = TextFiles.write(dir.resolve("t/a.csv"), "id,n\n1,2\n");
    TextFiles.write(dir.resolve("t/b.csv"), "id,n\n1,2\n");
    assertThat(refusal(file)).contains("has other files too");
    assertThat(ToolRun.of("schema", "--ddl", dir + "/t/*.csv").printed())
        .contains("LOCATION 'file:" + dir + "/t'");
    TextFiles.write(dir.resolve("t/day=1/c.csv"), "id,n\n1,2\n");
    assertThat(refusal(dir.resolve("t"))).contains("the same name=value folders");
  }

  @Row
  record Named(@Column(name = "user_id") int id, String tier) {}

  @Row
  record Renamed(int userId, String tier) {}

  @Row
  record Numbered(@Column(name = "user_id") int id, long tier) {}

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PARQUET", "ORC"})
  void aColumnOfTwoTypes(RowFormat format) throws Exception {
    RowJobs.write(dir.resolve("v=1"), format, List.of(new Named(1, "gold")));
    RowJobs.write(dir.resolve("v=2"), format, List.of(new Numbered(2, 3)));
    assertThat(refusal(dir)).containsPattern("'tier': it is String in .*v=1.* and Long in .*v=2");
  }

  @Test
  void aColumnOfTwoNames() throws Exception {
    RowJobs.write(dir.resolve("v=1"), RowFormat.PARQUET, List.of(new Named(1, "gold")));
    RowJobs.write(dir.resolve("v=2"), RowFormat.PARQUET, List.of(new Renamed(2, "tin")));
    assertThat(refusal(dir)).contains("some files call it 'userId'");
  }
}
