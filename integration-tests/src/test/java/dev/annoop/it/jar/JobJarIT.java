package dev.annoop.it.jar;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a process of its own: the launcher, the locale, the heap and signals. */
class JobJarIT {
  @TempDir Path dir;

  private Command.Result run(Map<String, String> environment, Object... arguments)
      throws Exception {
    return Project.run(Project.JOB_JAR, dir, environment, arguments).await();
  }

  @Test
  void theJarHoldsNoHadoop() throws IOException {
    try (ZipFile jar = new ZipFile(Project.JOB_JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(
              name ->
                  name.matches(
                      "(dev/annoop/(?!processor)|picocli/|com/github/luben/|META-INF/).*"));
    }
  }

  @Test
  void theFirstJobsHelpFitsOneScreen() throws Exception {
    String help = run(Map.of(), "word-count", "--help").succeeded().out();
    assertThat(help)
        .contains("--min-length", "--overwrite", "--help-all")
        .doesNotContain("--delimiter");
    assertThat(help.lines()).hasSizeLessThan(24).allMatch(line -> line.length() <= 80);
    assertThat(run(Map.of(), "word-count", "--help-all").succeeded().out())
        .contains("--min-length", "--delimiter", "-libjars");
  }

  @Test
  void theLauncherListsFindsAndSuggestsJobs() throws Exception {
    assertThat(run(Map.of()).succeeded().out())
        .containsPattern("word-count +Counts words")
        .contains("sort-numbers");
    assertThat(
            run(Map.of(), "-D", "a=b", "dev.annoop.examples.GrepDriver", "--help")
                .succeeded()
                .out())
        .startsWith("Usage: grep");
    Command.Result typo = run(Map.of(), "wordcount", "in", "out");
    assertThat(typo.exit()).isEqualTo(2);
    assertThat(typo.err()).contains("Did you mean 'word-count'?").hasLineCount(1);
    Command.Result missing = run(Map.of(), "word-count", "in", "out");
    assertThat(missing.exit()).isEqualTo(2);
    assertThat(missing.err()).contains("/in does not exist").hasLineCount(1);
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void aNameThatTheLocaleCannotHoldIsReadOrRefused() throws Exception {
    // Made by the shell, since this JVM's own locale may not hold the name either.
    new Command(
            dir,
            Map.of(),
            "sh",
            "-c",
            "mkdir in && echo word > \"in/$(printf '\\344\\270\\255\\346\\226\\207').txt\"")
        .await()
        .succeeded();
    Command.Result result = run(Map.of("LC_ALL", "C"), "word-count", "in", "out");
    if (result.exit() == 0) {
      assertThat(TextFiles.parts(dir.resolve("out"))).containsExactly("word----1\n");
    } else {
      assertThat(result.exit()).isEqualTo(2);
      assertThat(result.err()).contains("locale", "LC_ALL");
    }
  }

  @Test
  void aHandWrittenDriverRunsByItsClassName() throws Exception {
    TextFiles.write(dir.resolve("in"), "a\nbb\ncc\ndd\ncc\n");
    TextFiles.write(dir.resolve("stop"), "bb\n");
    Project.run(
            Project.jarWithTestJobs(dir),
            dir,
            Map.of(),
            "dev.annoop.testjobs.HandWritten",
            "--min-length",
            2,
            "--stop-words",
            "stop",
            "in",
            "out")
        .await()
        .succeeded();
    assertThat(TextFiles.parts(dir.resolve("out"))).containsExactly("cc----2\n", "dd----1\n");
  }

  @Test
  void aTaskThatExitsTheProcessIsNoSuccess() throws Exception {
    TextFiles.write(dir.resolve("in"), "exit\n");
    Command.Result result =
        Project.run(
                Project.jarWithTestJobs(dir),
                dir,
                Map.of(),
                "dev.annoop.testjobs.ObedientDriver",
                "in",
                "out")
            .await();
    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.err()).contains("System.exit", "Obedient.java");
    assertThat(dir.resolve("out")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "-Dunrelated=1,rwx------,rw-------",
    "-Dfs.permissions.umask-mode=027,rwxr-x---,rw-r-----"
  })
  void outputFollowsTheUmaskUnlessHadoopHasItsOwn(String option, String folder, String file)
      throws Exception {
    TextFiles.write(dir.resolve("in"), "a\n");
    new Command(
            dir,
            Project.withMaven(Map.of()),
            "sh",
            "-c",
            "umask 077 && exec \"$@\"",
            "sh",
            Project.ROOT.resolve("example-jobs/run"),
            "--jar",
            Project.JOB_JAR,
            "sort-lines",
            option,
            "in",
            "out")
        .await()
        .succeeded();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dir.resolve("out"))))
        .isEqualTo(folder);
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(dir.resolve("out/part-r-00000"))))
        .isEqualTo(file);
  }

  @Test
  void fourTasksAtOnceFitASmallHeap() throws Exception {
    Random random = new Random(1);
    for (int file = 0; file < 4; file++) {
      TextFiles.write(
          dir.resolve("in/" + file),
          random.longs(300_000).mapToObj(number -> number + "x".repeat(80)).collect(joining("\n")));
    }
    assertThat(
            run(
                    Map.of("HADOOP_OPTS", "-Xmx256m"),
                    "sort-lines",
                    "--threads",
                    4,
                    "--reducers",
                    4,
                    "in",
                    "out")
                .succeeded()
                .err())
        .contains("4 splits", "1,200,000 written");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pause-sampling", "pause"})
  void aSignalKillsTheJobAndCleansUp(String fault) throws Exception {
    Path jar = Project.jarWithTestJobs(dir);
    Path notes = Files.createDirectory(dir.resolve("notes"));
    Path temp = Files.createDirectory(dir.resolve("temp"));
    TextFiles.write(dir.resolve("work/in"), "k\tv\n".repeat(1000));
    TextFiles.write(dir.resolve("work/out/_SUCCESS"), "");
    TextFiles.write(dir.resolve("work/out/part-r-00000"), "earlier");
    TextFiles.write(dir.resolve("labels"), "");
    Command.Result result =
        Project.run(
                jar,
                dir,
                Map.of("HADOOP_OPTS", "-Djava.io.tmpdir=" + temp),
                "dev.annoop.testjobs.FaultyDriver",
                "-Dfault=" + fault,
                "-Dnotes=" + notes,
                "--labels",
                "labels",
                "--overwrite",
                "work/in",
                "work/out")
            .awaitUntil(() -> notes.toFile().list().length > 0)
            .interrupt();
    assertThat(result.exit()).isNotZero();
    assertThat(result.err()).contains("interrupted");
    assertThat(temp).isEmptyDirectory();
    assertThat(dir.resolve("work").toFile().list()).containsExactlyInAnyOrder("in", "out");
    assertThat(TextFiles.parts(dir.resolve("work/out"))).containsExactly("earlier");
  }
}
