package dev.annoop.it.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.JobException;
import dev.annoop.testjobs.ObedientDriver;
import dev.annoop.testjobs.RoundsDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report says what has happened, however the run ends. DuckDB reads its JSON. */
class ReportIT {
  private static final String HOT = "<script>alert(1)</script>";

  @TempDir Path dir;

  /** Starts a job of the test jar, with its report in the scratch folder. */
  private interface Runner {
    Command start(Object... arguments) throws IOException;
  }

  private String field(String... paths) throws SQLException {
    try (DuckDb duck = new DuckDb()) {
      return duck.run(
              Stream.of(paths)
                  .map(path -> "json->>'$." + path + "'")
                  .collect(
                      joining(", ", "SELECT ", " FROM read_json_objects('" + dir + "/run.json')")))
          .get(0)
          .replace('\t', ' ');
    }
  }

  /** One in twenty of the lines is the hot key, and each at the same step. */
  private static String lines(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> (i % 20 == 0 ? HOT : "key" + i) + "\n")
        .collect(joining());
  }

  private void eachEnding(Runner runner, String root, BiConsumer<String, String> write)
      throws Exception {
    String job = ObedientDriver.class.getName();
    write.accept("/good/a", lines(60_000));
    write.accept("/good/b", lines(20_000));
    assertThat(
            runner
                .start(job, "--reducers=2", root + "/good", root + "/out")
                .await()
                .succeeded()
                .err())
        .containsPattern("Hot key +one key has about [3-7]%")
        .doesNotContain(HOT);
    assertThat(
            field(
                "version",
                "status",
                "error",
                "input.files",
                "input.records",
                "output.files",
                "output.records",
                "tasks[#-1].type",
                "hotKeys[0].key",
                "hotKeys[1]"))
        .isEqualTo("1 succeeded null 2 80000 2 80000 reduce " + HOT + " null");
    assertThat(Double.parseDouble(field("hotKeys[0].share"))).isBetween(0.03, 0.07);
    assertThat(field("phases[*].name")).isEqualTo("[plan, start, map, reduce, finish]");
    assertThat(
            Stream.of(field("tasks[#-1].records", "tasks[#-2].records").split(" ", -1))
                .mapToLong(Long::parseLong)
                .sum())
        .isEqualTo(80_000);
    assertThat(dir.resolve("run.html"))
        .content()
        .contains("&lt;script&gt;alert(1)")
        .doesNotContain("<script");

    assertThat(runner.start(job, root + "/good", root + "/out").await().exit()).isEqualTo(2);
    assertThat(field("status", "error.message", "output"))
        .matches("refused .*already exists.* null");

    runner.start(job, "--skip-if-done", root + "/missing", root + "/out").await().succeeded();
    assertThat(field("status", "error")).isEqualTo("skipped null");

    write.accept("/bad/a", "throw\n");
    assertThat(
            runner
                .start(job, "-Dmapreduce.map.maxattempts=1", root + "/bad", root + "/none")
                .await()
                .exit())
        .isEqualTo(1);
    assertThat(field("status", "error.file", "input.files", "tasks[0].succeeded"))
        .matches("failed .*/bad/a 1 false");

    write.accept("/slow/a", "pause at " + dir + "/paused\n");
    runner
        .start(job, root + "/slow", root + "/none")
        .awaitUntil(() -> Files.exists(dir.resolve("paused")))
        .interrupt();
    assertThat(field("status", "error.message", "output")).matches("killed .*interrupted.* null");
  }

  private List<Object> withReports(Object... arguments) {
    return List.of(
        List.of(arguments), "--report", dir + "/run.json", "--report=" + dir + "/run.html");
  }

  private void write(String name, String text) {
    try {
      TextFiles.write(Path.of(dir + name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void locally() throws Exception {
    Path jar = Project.jarWithTestJobs(dir);
    eachEnding(
        arguments -> Project.run(jar, dir, Map.of(), withReports(arguments)),
        dir.toString(),
        this::write);
  }

  @Test
  @Tag("faults")
  void onYarn() throws Exception {
    Path jar = Project.jarWithTestJobs(dir);
    MiniCluster cluster = MiniCluster.shared();
    Runner runner = arguments -> cluster.hadoopJar(dir, jar, withReports(arguments));
    eachEnding(runner, "file:" + dir, this::write);

    runner
        .start(
            ObedientDriver.class.getName(), "--detach", "file:" + dir + "/good", "/report/detached")
        .await()
        .succeeded();
    assertThat(field("status", "jobId")).startsWith("submitted job_");
    cluster.awaitIdle();
  }

  @Test
  void whatCannotBeWrittenIsRefusedFirstAndNoValueIsShown() throws Exception {
    write("/in/a", "a\n");
    for (String report : List.of("/in/a", "/in", "/in/a/b.json", "/out/run.json")) {
      assertThatThrownBy(
              () ->
                  new ObedientDriver().withReport(dir + report).execute(dir + "/in", dir + "/out"))
          .hasMessageContaining("Cannot write the report");
    }
    assertThat(dir.resolve("in/a")).hasContent("a");
    assertThat(dir.resolve("out")).doesNotExist();

    assertThatThrownBy(
            () ->
                new ObedientDriver()
                    .execute("--reducers", "hunter2", "--report", dir + "/run.json", "in", "out"))
        .hasMessageContaining("hunter2");
    assertThat(field("status", "error.message"))
        .startsWith("refused")
        .contains("--reducers")
        .doesNotContain("hunter2");
  }

  @Test
  void partitionsAndStepsAreListed() throws Exception {
    for (String days : List.of("12", "23")) {
      write(
          "/log",
          days.chars()
              .mapToObj(day -> "2027-01-0" + (char) day + "T08:00:00Z 200 /\n")
              .collect(joining()));
      Project.run(
              Project.FORMATS_JAR,
              dir,
              Map.of(),
              withReports("daily", "--overwrite=partitions", "log", "days"))
          .await()
          .succeeded();
    }
    assertThat(field("output.partitionsAdded", "output.partitionsReplaced", "output.replacedFiles"))
        .isEqualTo("[\"day=2027-01-03\"] [\"day=2027-01-02\"] 1");

    write("/marks/3.fail", "");
    assertThatThrownBy(
            () ->
                new RoundsDriver()
                    .withMarks(dir + "/marks")
                    .withReport(dir + "/run.json")
                    .execute(dir + "/log", dir + "/out"))
        .isInstanceOf(JobException.class);
    assertThat(field("status", "steps[*].status", "steps[0].output.records", "tasks[#-1].step"))
        .isEqualTo("failed [succeeded, succeeded, failed] 2 3");

    String documented = Files.readString(Project.ROOT.resolve("docs/reference/report.md"));
    assertThat(
            Pattern.compile("\"([a-z]\\w*)\":")
                .matcher(Files.readString(dir.resolve("run.json")))
                .results()
                .map(key -> key.group(1))
                .filter(key -> !key.equals("notes")))
        .allMatch(key -> documented.contains("`" + key + "`"));
  }

  @Test
  @Tag("browser")
  void aKeyStaysTextInABrowser() throws Exception {
    write("/in/a", lines(2000));
    new ObedientDriver()
        .withReport(dir + "/run.html")
        .withReducers(2)
        .execute(dir + "/in", dir + "/out");

    String page =
        new Command(
                dir,
                Map.of(),
                "chromium",
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + dir + "/profile",
                "--dump-dom",
                dir.resolve("run.html").toUri())
            .await()
            .succeeded()
            .out();

    assertThat(page)
        .contains("<code>&lt;script&gt;alert(1)&lt;/script&gt;</code>")
        .doesNotContain("<script");
  }
}
