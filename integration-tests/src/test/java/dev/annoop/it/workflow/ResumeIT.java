package dev.annoop.it.workflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.testjobs.Rounds;
import dev.annoop.testjobs.RoundsDriver;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A workflow that is run again with {@code --keep-steps} repeats only what it must. */
class ResumeIT {
  private static final String RESULT = "name,points\na,10\nb,7\n";

  @TempDir Path dir;

  @BeforeEach
  void writeInput() throws IOException {
    TextFiles.write(dir.resolve("in/names"), "a\nb\na\n");
    Files.createDirectory(dir.resolve("marks"));
  }

  private List<String> arguments(String... more) {
    return Stream.concat(
            Stream.of(more),
            Stream.of(
                "--marks",
                dir + "/marks",
                "--copy",
                dir + "/copy",
                "--keep-steps",
                dir + "/kept",
                dir + "/in",
                dir + "/out"))
        .toList();
  }

  private JobResult execute(String... more) {
    return new RoundsDriver().execute(arguments(more).toArray(String[]::new));
  }

  private void failAt(int step, String... more) throws IOException {
    Path order = Files.createFile(dir.resolve("marks/" + step + ".fail"));
    assertThatThrownBy(() -> execute(more)).hasMessageContaining("told to fail");
    Files.delete(order);
  }

  /** How often each step has started. */
  private String starts() {
    return IntStream.rangeClosed(1, 5)
        .mapToObj(step -> "" + dir.resolve("marks/" + step).toFile().length())
        .collect(joining());
  }

  private void checkResult() throws IOException {
    assertThat(TextFiles.parts(dir.resolve("out"))).containsExactly(RESULT);
    assertThat(TextFiles.parts(dir.resolve("copy"))).containsExactly("name,points\na,2\nb,1\n");
    assertThat(dir.resolve("out/_notes/step-1-part-m-00000")).hasContent("a\nb\na\n");
    assertThat(dir.resolve("kept")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  @Tag("ci")
  void killedInEachStep(int step) throws Exception {
    Path jar = Project.jarWithTestJobs(dir);
    Path stall = Files.createFile(dir.resolve("marks/" + step + ".stall"));
    Project.run(jar, dir, Map.of(), RoundsDriver.class.getName(), arguments())
        .awaitUntil(() -> starts().charAt(step - 1) == '1')
        .kill();
    Files.delete(stall);

    Command.Result again =
        Project.run(
                jar, dir, Map.of(), RoundsDriver.class.getName(), arguments("--report", "run.json"))
            .await()
            .succeeded();

    checkResult();
    assertThat(starts()).isEqualTo("1".repeat(step - 1) + "2" + "1".repeat(5 - step));
    assertThat(again.err().lines().filter(line -> line.endsWith("is kept from an earlier try")))
        .hasSize(step - 1);
    assertThat(dir.resolve("run.json")).content().contains("{\"SEEN\":7}");
  }

  @Test
  void onlyWhatDependsOnAChangeRunsAgain() throws Exception {
    failAt(5, "--bonus=9");
    assertThat(Files.getPosixFilePermissions(home()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    failAt(5);
    assertThat(starts()).isEqualTo("11212");

    TextFiles.write(dir.resolve("in/names"), "a\nb\na\n").toFile().setLastModified(1000);
    failAt(5);
    assertThat(starts()).isEqualTo("22323");

    try (Stream<Path> files = Files.walk(home())) {
      for (Path part :
          files.filter(file -> file.toString().matches(".*step-2-.*/part-m-00000")).toList()) {
        Files.writeString(part, "damaged");
      }
    }
    assertThat(execute().counter(Rounds.Stat.SEEN)).isEqualTo(7);
    assertThat(starts()).isEqualTo("23424");
    checkResult();
  }

  private List<String> savedRows() throws IOException {
    return TextFiles.parts(dir.resolve("copy")).stream()
        .flatMap(part -> part.lines().skip(1))
        .toList();
  }

  private void addToSaved(String row) throws IOException {
    TextFiles.write(dir.resolve("copy/part-" + row + ".csv"), "name,points\n" + row + "\n");
  }

  @Test
  void anAppendedSaveIsKeptThoughItsTableHasChanged() throws Exception {
    failAt(4, "--append");
    addToSaved("y,1");
    failAt(5, "--append");
    addToSaved("z,1");
    try (Stream<Path> files = Files.list(dir.resolve("copy"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".csv")).toList()) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
      }
    }
    assertThat(Tools.run(new Configuration(), "compact", "--header=true", dir + "/copy")).isZero();
    assertThat(TextFiles.parts(dir.resolve("copy"))).hasSize(1);

    execute("--append");
    assertThat(savedRows()).containsExactlyInAnyOrder("a,2", "b,1", "y,1", "z,1");
    assertThat(starts()).isEqualTo("11122");
  }

  @Test
  void anAppendedSaveIsNotRepeatedOnOtherInputWhileItsRowsAreThere() throws Exception {
    failAt(5, "--append");
    TextFiles.write(dir.resolve("in/more"), "c\n");
    assertThatThrownBy(() -> execute("--append"))
        .hasMessageContainingAll("on other input", dir + "/copy twice", home().toString());
    assertThat(savedRows()).containsExactly("a,2", "b,1");

    FileUtil.fullyDelete(dir.resolve("copy").toFile());
    execute("--append");
    assertThat(savedRows()).containsExactlyInAnyOrder("a,2", "b,1", "c,1");
  }

  @Test
  void anAppendThatWasPublishedButNotRecordedIsNotRepeated() throws Exception {
    failAt(5, "--append");
    // As after a kill between the two.
    Files.delete(home().resolve("step-4"));
    assertThatThrownBy(() -> execute("--append")).hasMessageContaining("may have finished it");
    assertThat(savedRows()).containsExactly("a,2", "b,1");
  }

  @Test
  void aShippedFileCountsByWhereItsLinkLeads() throws Exception {
    Path link = dir.resolve("shipped-by-resume-test");
    for (String target : List.of("one", "one", "two")) {
      Path file = TextFiles.write(dir.resolve(target), target);
      Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
      Files.deleteIfExists(link);
      failAt(2, "-files", Files.createSymbolicLink(link, file).toString());
    }
    assertThat(starts()).isEqualTo("23000");
  }

  @Test
  void theWorkflowsOwnConfigurationCounts() throws Exception {
    Files.createFile(dir.resolve("marks/2.fail"));
    for (String rate : List.of("1", "1", "2")) {
      RoundsDriver driver = new RoundsDriver();
      driver.setConf(new Configuration());
      driver.getConf().set("rate", rate);
      assertThatThrownBy(() -> driver.execute(arguments().toArray(String[]::new)))
          .hasMessageContaining("told to fail");
    }
    assertThat(starts()).isEqualTo("23000");
  }

  @Test
  void aDefinitionThatToolRunnerTakesCountsAsAnOption() throws Exception {
    Files.createFile(dir.resolve("marks/3.fail"));
    List<String> started = new ArrayList<>();
    for (String definition : List.of("rate=1", "rate=1", "rate=2")) {
      String[] arguments = arguments("-D", definition).toArray(String[]::new);
      assertThat(ToolRunner.run(new RoundsDriver(), arguments)).isNotZero();
      started.add(starts());
    }
    assertThat(started).containsExactly("11100", "11200", "22300");
  }

  private Path home() {
    return dir.resolve("kept").toFile().listFiles()[0].toPath();
  }

  @Test
  void changedCodeRunsAgainUnlessItIsVouchedFor() throws Exception {
    Path jar = Project.jarWithTestJobs(dir);
    Path fail = Files.createFile(dir.resolve("marks/3.fail"));
    for (String version : List.of("1", "2", "3")) {
      try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(jar)) {
        Files.writeString(zip.getPath("version"), version);
      }
      if (version.equals("3")) {
        Files.delete(fail);
      }
      Project.run(
              jar,
              dir,
              Map.of(),
              RoundsDriver.class.getName(),
              arguments("--resume-at", version.equals("3") ? "2" : "1"))
          .await();
    }
    assertThat(starts()).isEqualTo("23311");
    checkResult();
  }

  @Test
  void theBytesOnTheClassPathDecide() throws Exception {
    Path jar = Project.jarWithTestJobs(dir);
    Path library = dir.resolve("library.jar");
    Files.createFile(dir.resolve("marks/2.fail"));
    for (String version : List.of("1 1", "1 1", "2 1", "2 2")) {
      TextFiles.write(dir.resolve("classes/Helper.class"), version.substring(2));
      try (java.nio.file.FileSystem zip =
          FileSystems.newFileSystem(library, Map.of("create", "true"))) {
        Files.writeString(zip.getPath("version"), version.substring(0, 1));
      }
      Files.setLastModifiedTime(jar, Files.getLastModifiedTime(library));
      Project.run(
              jar,
              dir,
              Map.of("HADOOP_CLASSPATH", library + ":" + dir + "/classes"),
              RoundsDriver.class.getName(),
              arguments())
          .await();
    }
    assertThat(starts()).isEqualTo("34000");
  }

  @Test
  void bytesThatMoveFromOneClassFileToTheNextAreAChange() throws Exception {
    Path jar = Project.jarWithTestJobs(dir);
    Files.createFile(dir.resolve("marks/2.fail"));
    for (int cut : new int[] {1, 2}) {
      TextFiles.write(dir.resolve("classes/A.class"), "xyz".substring(0, cut));
      TextFiles.write(dir.resolve("classes/B.class"), "xyz".substring(cut));
      Project.run(
              jar,
              dir,
              Map.of("HADOOP_CLASSPATH", dir + "/classes"),
              RoundsDriver.class.getName(),
              arguments())
          .await();
    }
    assertThat(starts()).isEqualTo("22000");
  }

  @Test
  void aStepRunsAgainWhenItsOwnConfigurationChanges() throws Exception {
    for (String label : List.of("a", "a", "b")) {
      failAt(5, "--label", label);
    }
    assertThat(starts()).isEqualTo("11123");
  }

  @Test
  void whatOthersCouldHaveWrittenIsRefused() throws Exception {
    failAt(2);
    Files.setPosixFilePermissions(home(), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatThrownBy(this::execute).hasMessageContaining("not private to you");
  }

  @Test
  void aFurtherOutputIsCheckedAsOutputIs() {
    Function<String, JobResult> saving =
        copy ->
            new RoundsDriver()
                .withMarks(dir + "/marks")
                .withCopy(dir + copy)
                .withOverwrite(true)
                .execute(dir + "/in", dir + "/out");
    assertThatThrownBy(() -> saving.apply("/out/copy")).hasMessageContaining("overlaps");
    assertThatThrownBy(() -> saving.apply("/in")).isInstanceOf(JobException.class);
    assertThat(dir.resolve("in/names")).exists();
  }

  @Test
  void oneEndNotificationIsSentHoweverItEnds() throws Exception {
    List<String> calls = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        call -> {
          calls.add(call.getRequestURI().getPath());
          call.sendResponseHeaders(200, -1);
          call.close();
        });
    server.start();
    try {
      String url =
          "-Dmapreduce.job.end-notification.url=http://127.0.0.1:"
              + server.getAddress().getPort()
              + "/$jobStatus";
      failAt(3, url);
      failAt(5, url);
      execute(url);
    } finally {
      server.stop(0);
    }
    assertThat(calls).containsExactly("/FAILED", "/FAILED", "/SUCCEEDED");
  }

  @Test
  @Tag("faults")
  void onYarn() throws Exception {
    MiniCluster cluster = MiniCluster.shared();
    cluster.write("/resume/in/names", "a\nb\na\n");
    Path jar = Project.jarWithTestJobs(dir);
    List<String> arguments =
        List.of(
            RoundsDriver.class.getName(),
            "-Dmapreduce.map.maxattempts=1",
            "--marks",
            dir + "/marks",
            "--keep-steps",
            "/resume/kept",
            "/resume/in",
            "/resume/out");
    Path fail = Files.createFile(dir.resolve("marks/3.fail"));
    assertThat(cluster.hadoopJar(dir, jar, arguments).await().exit()).isEqualTo(1);
    Files.delete(fail);
    cluster.hadoopJar(dir, jar, arguments).await().succeeded();

    assertThat(starts()).isEqualTo("11201");
    cluster.download("/resume", dir.resolve("fetched"));
    assertThat(TextFiles.parts(dir.resolve("fetched/out"))).containsExactly(RESULT);
    assertThat(dir.resolve("fetched/kept")).isEmptyDirectory();
  }
}
