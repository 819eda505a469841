package dev.annoop.it.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command in the docs, with the real streaming jar and the runtime jar alone. */
@Tag("ci")
class StreamingIT {
  private static final String TEXT = "\uFEFFone\r\ntwo\tcafé\n\nlast";

  @TempDir Path dir;

  /** The documented arguments after the jar, with paths for this test. */
  private List<String> arguments(String input, String output, String... settings)
      throws IOException {
    Files.copy(
        Project.ROOT.resolve("example-jobs/streaming/mark-lines.sh"),
        dir.resolve("mark-lines.sh"),
        StandardCopyOption.COPY_ATTRIBUTES,
        StandardCopyOption.REPLACE_EXISTING);
    Map<String, String> paths =
        Map.of(
            "annoop-runtime.jar",
            Project.module("runtime").toString(),
            "/logs",
            input,
            "/marked",
            output);
    Stream<String> documented =
        Arrays.stream(Project.blocks("docs/how-to/streaming.md", "sh").get(0).split("[\\s\\\\]+"))
            .skip(3);
    return Stream.concat(
            Arrays.stream(settings), documented.map(word -> paths.getOrDefault(word, word)))
        .toList();
  }

  private String runLocally(List<String> arguments, String output) throws Exception {
    Project.run(
            Project.dependency("hadoop-streaming.*"),
            dir,
            Map.of("HADOOP_OPTS", "-Dhadoop.tmp.dir=" + dir),
            "-Dmapreduce.jobtracker.staging.root.dir=" + dir,
            arguments)
        .await()
        .succeeded();
    return new String(Files.readAllBytes(dir.resolve(output + "/part-00000")), ISO_8859_1);
  }

  @Test
  void scriptsGetTheSameBytesAsWithTextInputFormat() throws Exception {
    TextFiles.write(dir.resolve("in/a"), TEXT);
    Files.write(dir.resolve("in/b"), new byte[] {(byte) 0xFF, '\n'});
    List<String> stock =
        arguments("in", "stock").stream()
            .map(word -> word.endsWith("CombinedLinesInputFormat") ? "TextInputFormat" : word)
            .toList();
    assertThat(runLocally(arguments("in", "out"), "out"))
        .contains("<one>", "<\u00ff>")
        .isEqualTo(runLocally(stock, "stock"));
  }

  @Test
  void pathsOnRequest() throws Exception {
    TextFiles.write(dir.resolve("in/s/a"), "one\n");
    TextFiles.write(dir.resolve("in/b"), "two\n");
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(dir.resolve("in/t.zip")))) {
      for (String member : List.of("m", "n")) {
        zip.putNextEntry(new ZipEntry(member));
        zip.write('x');
      }
    }
    String in = "file:" + dir.toRealPath() + "/in/";
    assertThat(runLocally(arguments("in", "out", "-Dannoop.streaming.paths=true"), "out"))
        .isEqualTo(
            "<"
                + in
                + "b\ttwo>\n<"
                + in
                + "s/a\tone>\n<"
                + in
                + "t.zip/m\tx>\n<"
                + in
                + "t.zip/n\tx>\n");
  }

  @Test
  void onYarn() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    cluster.write("/streaming/in/a", TEXT);
    cluster.write("/streaming/in/s/b", "more\n");
    cluster
        .hadoopJar(
            dir,
            Project.dependency("hadoop-streaming.*"),
            arguments("/streaming/in", "/streaming/out"))
        .await()
        .succeeded();
    assertThat(cluster.parts("/streaming/out"))
        .containsExactly("<>\t\n<last>\t\n<more>\t\n<one>\t\n<two\tcafé>\n");
  }
}
