package dev.annoop.it.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Oracles;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FsShell;

/**
 * A sort, a join, a workflow and a day written again, on any cluster and file system. The data goes
 * there and comes back by Hadoop's own shell.
 */
public final class Workday {
  private static final int USERS = 200;
  private static final int ORDERS = 3000;
  private static final int HITS = 3000;

  /** Each has a folder of its own. */
  public enum Task {
    SORT,
    JOIN,
    WORKFLOW,
    OVERWRITE
  }

  /** Starts {@code hadoop jar}. */
  public interface Launcher {
    Command start(Path jar, List<Object> arguments) throws IOException;
  }

  private final Path before;
  private final Path after;
  private final String root;
  private final Launcher launcher;
  private final List<String> options;

  /** Takes the root of the file system, and the settings that reach it. */
  Workday(Path scratch, String fileSystem, Launcher launcher, List<String> options) {
    this.before = scratch.resolve("before");
    this.after = scratch.resolve("after");
    this.root = fileSystem + "/day";
    this.launcher = launcher;
    this.options = options;
  }

  public void run(Task... tasks) throws Exception {
    writeInput();
    shell("-put", "-d", before, root);
    for (Task task : tasks) {
      start(task);
    }
    shell("-get", root, after);
    for (Task task : tasks) {
      check(task);
    }
  }

  private void shell(Object... arguments) throws Exception {
    launcher
        .start(
            Project.module("annotations"),
            List.of(FsShell.class.getName(), options, List.of(arguments)))
        .await()
        .succeeded();
  }

  private void writeInput() throws IOException {
    Random random = new Random(1);
    for (int file = 0; file < 3; file++) {
      TextFiles.write(
          before.resolve("sort/in/" + file),
          random.longs(3000).mapToObj(n -> n + "\n").collect(joining()));
    }
    TextFiles.write(
        before.resolve("join/users.csv"), "id,name\n" + lines(USERS, id -> id + ",shop-" + id));
    TextFiles.write(
        before.resolve("join/orders.json"),
        lines(ORDERS, i -> "{\"user_id\": %d, \"cents\": %d}".formatted(i % USERS, i)));
    Oracles.writeDocuments(before.resolve("workflow/in"));
    TextFiles.write(
        before.resolve("overwrite/log"),
        lines(HITS, i -> "2027-01-0%dT10:00:00Z %d /page".formatted(2 + i % 2, i)) + "no hit\n");
    for (String earlier :
        List.of(
            "join/out/_SUCCESS",
            "join/out/part-r-00000",
            "join/out/part-r-00007",
            "overwrite/out/_SUCCESS",
            "overwrite/out/_rejects/part-m-00007",
            "overwrite/out/day=2027-01-01/part-m-00000.parquet",
            "overwrite/out/day=2027-01-02/part-m-00000.parquet",
            "overwrite/out/day=2027-01-02/part-m-00007.parquet")) {
      TextFiles.write(before.resolve(earlier), "earlier\n");
    }
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(i -> line.apply(i) + "\n").collect(joining());
  }

  private void start(Task task) throws Exception {
    String home = root + "/" + task.name().toLowerCase(Locale.ROOT);
    List<Object> arguments =
        switch (task) {
          // Sampling is a job of its own here, whose end must not cost the sort its tokens.
          case SORT ->
              List.of(
                  "sort-lines", "-Dannoop.sampling.client.seconds=0", "--reducers=2", home + "/in");
          case JOIN ->
              List.of(
                  "spend",
                  "--overwrite",
                  "--users",
                  home + "/users.csv",
                  "--orders",
                  home + "/orders.json");
          case WORKFLOW -> List.of("tf-idf", home + "/in");
          case OVERWRITE ->
              List.of("daily", "--overwrite=partitions", "--max-split-size=24k", home + "/log");
        };
    launcher
        .start(
            task == Task.SORT ? Project.JOB_JAR : Project.FORMATS_JAR,
            List.of(arguments, options, home + "/out"))
        .await()
        .succeeded();
  }

  private void check(Task task) throws Exception {
    Path out = after.resolve(task.name().toLowerCase(Locale.ROOT) + "/out");
    switch (task) {
      case SORT -> checkSort(out);
      case JOIN -> checkJoin(out);
      case WORKFLOW -> {
        assertThat(names(out)).containsExactly("_SUCCESS", "part-r-00000.csv");
        Oracles.checkTfIdf(before.resolve("workflow/in"), TextFiles.parts(out));
      }
      case OVERWRITE -> checkDays(out);
    }
  }

  private void checkSort(Path out) throws IOException {
    List<String> expected = new ArrayList<>();
    for (String file : names(before.resolve("sort/in"))) {
      expected.addAll(Files.readAllLines(before.resolve("sort/in/" + file)));
    }
    Collections.sort(expected);
    assertThat(names(out)).containsExactly("_SUCCESS", "part-r-00000", "part-r-00001");
    assertThat(TextFiles.parts(out))
        .allSatisfy(part -> assertThat(part.lines()).hasSizeBetween(4000, 5000));
    assertThat(TextFiles.parts(out).stream().flatMap(String::lines).toList()).isEqualTo(expected);
  }

  private static void checkJoin(Path out) throws IOException {
    assertThat(names(out)).containsExactly("_SUCCESS", "part-r-00000");
    assertThat(TextFiles.parts(out))
        .containsExactly(
            lines(
                USERS,
                id ->
                    "shop-"
                        + id
                        + "\t"
                        + IntStream.iterate(id, i -> i < ORDERS, i -> i + USERS).sum()));
  }

  private static void checkDays(Path out) throws Exception {
    assertThat(names(out))
        .containsExactly(
            "_SUCCESS", "_rejects", "day=2027-01-01", "day=2027-01-02", "day=2027-01-03");
    assertThat(TextFiles.parts(out.resolve("day=2027-01-01"))).containsExactly("earlier\n");
    assertThat(TextFiles.parts(out.resolve("_rejects"))).containsExactly("no hit\n", "earlier\n");
    try (DuckDb duck = new DuckDb()) {
      assertThat(
              duck.run(
                  "SELECT day, count(*), count(DISTINCT status), max(status %% 2) FROM read_parquet('%s/day=2027-01-0[23]/part-*') GROUP BY day ORDER BY day"
                      .formatted(out)))
          .containsExactly("2027-01-02\t1500\t1500\t0", "2027-01-03\t1500\t1500\t1");
    }
  }

  private static List<String> names(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> !name.endsWith(".crc"))
          .sorted()
          .toList();
    }
  }
}
