package dev.annoop.it.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One jar, built once, runs every example on each supported Hadoop. */
@ParameterizedClass(name = "Hadoop {0} on JDK {1}")
@CsvSource({"3.3.6,17", "3.4.2,17", "3.5.0,17", "3.5.0,25"})
class ExamplesIT {
  @org.junit.jupiter.params.Parameter(0)
  String hadoop;

  @org.junit.jupiter.params.Parameter(1)
  int jdk;

  @TempDir Path dir;

  private void write(String name, String text) throws IOException {
    TextFiles.write(dir.resolve(name), text);
  }

  private void run(Object... arguments) throws Exception {
    Project.assumeInMatrix(hadoop, "plain", jdk);
    Optional<Path> home = Project.jdk(jdk);
    assumeTrue(home.isPresent(), "JDK " + jdk + " is not installed");
    Map<String, String> environment =
        Map.of(
            "HADOOP_VERSION",
            hadoop,
            "JAVA_HOME",
            home.get().toString(),
            "HADOOP_OPTS",
            "-XX:TieredStopAtLevel=1");
    Project.run(Project.JOB_JAR, dir, environment, Arrays.asList(arguments), "in", "out")
        .await()
        .succeeded();
  }

  /** The output, with paths shortened to their names. */
  private String output(Object... arguments) throws Exception {
    run(arguments);
    return String.join("", TextFiles.parts(dir.resolve("out")))
        .replace("file:" + dir.toRealPath() + "/in/", "");
  }

  @Test
  void wordCount() throws Exception {
    write("in/a.txt", "The cat, the café.\r\nA cat");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(dir.resolve("in/b.GZ")))) {
      out.write("dog cat\n".getBytes(UTF_8));
    }
    write("stop.txt", "\uFEFFthe\r\n");
    assertThat(output("word-count", "--reducers", 2, "--stop-words", "stop.txt", "--min-length", 2))
        .isEqualTo("café----1\ncat----3\ndog----1\n");
  }

  @Test
  void packFiles() throws Exception {
    write("in/a", "one\n");
    write("in/b", "");
    run("pack-files", "--compress", "default");
    Map<String, String> packed = new TreeMap<>();
    try (SequenceFile.Reader in =
        new SequenceFile.Reader(
            new Configuration(),
            SequenceFile.Reader.file(new org.apache.hadoop.fs.Path(dir + "/out/part-m-00000")))) {
      Text path = new Text();
      for (BytesWritable bytes = new BytesWritable(); in.next(path, bytes); ) {
        packed.put(path.toString(), new String(bytes.copyBytes(), UTF_8));
      }
    }
    String in = "file:" + dir.toRealPath() + "/in/";
    assertThat(packed).isEqualTo(Map.of(in + "a", "one\n", in + "b", ""));
  }

  @Test
  void grep() throws Exception {
    write("in/a.log", "ok\nerror 1\n");
    write("in/b.txt", "error 2\n");
    write("in/target/c.log", "error 3\n");
    assertThat(output("grep", "--pattern", "^e.* \\d", "--include", "*.log"))
        .isEqualTo("a.log\terror 1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sort-numbers", "mapred-sort"})
  void sortNumbers(String job) throws Exception {
    write("in/a", "10\n-3\n\n9\n");
    write("in/b", "9\n100");
    assertThat(output(job, "--reducers", 3)).isEqualTo("-3\n9\n9\n10\n100\n");
  }

  @Test
  void sortLinesOfABzip2FileInChunks() throws Exception {
    List<String> lines = new Random(1).longs(15_000).mapToObj(number -> number + "\n").toList();
    Files.createDirectory(dir.resolve("in"));
    try (OutputStream out =
        new org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream(
            Files.newOutputStream(dir.resolve("in/a.bz2")), 1)) {
      out.write(String.join("", lines).getBytes(UTF_8));
    }
    assertThat(output("sort-lines", "--reducers", 2, "--max-split-size", "30k", "--threads", 2))
        .isEqualTo(lines.stream().sorted().collect(joining()));
  }

  @Test
  void similarDocuments() throws Exception {
    write("in/far", "a x y");
    write("in/same", "B\na");
    write("reference", "a b");
    assertThat(output("similar-documents", "--reference", "reference"))
        .isEqualTo("1.0\tsame\n0.25\tfar\n");
  }
}
