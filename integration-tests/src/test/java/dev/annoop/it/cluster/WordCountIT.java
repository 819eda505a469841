package dev.annoop.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts the words of a real source tree, Hadoop's own, against an independent count. */
class WordCountIT {
  @TempDir static Path dir;
  private static final Map<String, byte[]> FILES = new TreeMap<>();
  private static String expected;

  @BeforeAll
  static void unpackAndCount() throws IOException {
    try (ZipFile zip =
        new ZipFile(Project.dependency("hadoop-mapreduce-client-core.*-sources.jar").toFile())) {
      for (ZipEntry entry : zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
        FILES.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
      }
    }
    assertThat(FILES.keySet()).filteredOn(name -> name.endsWith(".java")).hasSize(563);

    Map<String, Long> counts =
        new TreeMap<>(Comparator.comparing(word -> word.getBytes(UTF_8), Arrays::compareUnsigned));
    for (byte[] file : FILES.values()) {
      StringBuilder word = new StringBuilder();
      for (char c : (new String(file, UTF_8) + " ").toCharArray()) {
        if (Character.isLetterOrDigit(c)) {
          word.append(Character.toLowerCase(c));
        } else if (word.length() > 0) {
          counts.merge(word.toString(), 1L, Long::sum);
          word.setLength(0);
        }
      }
    }
    expected =
        counts.entrySet().stream()
            .map(count -> count.getKey() + "----" + count.getValue() + "\n")
            .collect(joining());
  }

  private static void check(List<String> parts) {
    assertThat(parts).hasSize(4).doesNotContain("");
    assertThat(String.join("", parts)).isEqualTo(expected);
  }

  @Test
  void onTheLocalRunner() throws Exception {
    for (Map.Entry<String, byte[]> file : FILES.entrySet()) {
      TextFiles.write(dir.resolve("in").resolve(file.getKey()), new String(file.getValue(), UTF_8));
    }
    Command.Result result =
        Project.run(Project.JOB_JAR, dir, Map.of(), "word-count", "--reducers", 4, "in", "out")
            .await()
            .succeeded();
    assertThat(result.err())
        .contains(dir.toRealPath() + "/out")
        .doesNotContain("WARN", "INFO", "log4j");
    check(TextFiles.parts(dir.resolve("out")));
  }

  @Test
  void onYarn() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    for (Map.Entry<String, byte[]> file : FILES.entrySet()) {
      cluster.write("/words/in/" + file.getKey(), file.getValue());
    }
    Command.Result result =
        cluster
            .hadoopJar(
                dir, Project.JOB_JAR, "word-count", "--reducers", 4, "/words/in", "/words/out")
            .await()
            .succeeded();
    assertThat(result.err()).containsPattern("word-count is job_\\d").contains("read");
    check(cluster.parts("/words/out"));
    assertThat(cluster.list("/words")).containsExactly("in", "out");
  }
}
