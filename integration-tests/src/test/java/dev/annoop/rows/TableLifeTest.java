package dev.annoop.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Project;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.testjobs.RemoteDisk;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A table's life, by a seed: files land, and runs ingest, compact, replace and follow, some at once
 * and many dying.
 */
class TableLifeTest {
  @TempDir Path dir;

  @Row
  record Hit(int day, long id) {}

  /**
   * The local disk as a store that copies to rename. A run that is to die does so just before or
   * after one change, and makes no more.
   */
  public static final class Mortal extends RemoteDisk {
    static final AtomicInteger STEPS_LEFT = new AtomicInteger();

    @Override
    public URI getUri() {
      return URI.create("mortal:///");
    }

    private void step() throws IOException {
      if (getConf().getBoolean("dies", false) && STEPS_LEFT.decrementAndGet() <= 0) {
        throw new IOException("dead");
      }
    }

    @Override
    public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
        throws IOException {
      if (getFileStatus(from).isDirectory()) {
        mkdirs(to);
        for (FileStatus child : listStatus(from)) {
          rename(child.getPath(), new org.apache.hadoop.fs.Path(to, child.getPath().getName()));
        }
      } else {
        step();
        Files.createLink(pathToFile(to).toPath(), pathToFile(from).toPath());
      }
      return delete(from, true);
    }

    @Override
    public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
      if (exists(path)) {
        step();
      }
      return super.delete(path, recursive);
    }

    @Override
    public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
  }

  /** The days and ids that have landed. */
  private final Map<Long, Integer> landed = new TreeMap<>();

  private Configuration conf(boolean dies) {
    Configuration conf = new Configuration();
    conf.set("fs.mortal.impl", Mortal.class.getName());
    conf.setBoolean("fs.mortal.impl.disable.cache", true);
    conf.setBoolean("dies", dies);
    return conf;
  }

  private boolean run(boolean dies, JobSpec job, String... arguments) {
    JobDriver driver = RowJobs.driver(job);
    driver.setConf(conf(dies));
    try {
      driver.execute(arguments);
      return true;
    } catch (JobException e) {
      return false;
    }
  }

  private boolean ingest(boolean dies) {
    return run(
        dies,
        RowJobs.copy(Hit.class, RowFormat.CSV, RowFormat.PARQUET).partitionBy("day"),
        "--only-new",
        dir + "/landing",
        "mortal:" + dir + "/table");
  }

  private boolean follow(boolean dies) {
    return run(
        dies,
        RowJobs.copy(Hit.class, RowFormat.PARQUET, RowFormat.PARQUET).partitionBy("day"),
        "--only-new",
        "--where",
        "day > 0",
        "mortal:" + dir + "/table",
        "mortal:" + dir + "/copy");
  }

  private boolean compact(boolean dies) {
    try {
      return Tools.run(conf(dies), "compact", "mortal:" + dir + "/table") == 0;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  /** Day 0 is only ever replaced, so the follower leaves it out. */
  private boolean replace(boolean dies) {
    return run(
        dies,
        RowJobs.copy(Hit.class, RowFormat.CSV, RowFormat.PARQUET).partitionBy("day"),
        "--overwrite=partitions",
        dir + "/day-zero",
        "mortal:" + dir + "/table");
  }

  private void land(Random random) throws IOException {
    StringBuilder rows = new StringBuilder("day,id\n");
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      long id = landed.size() + 1L;
      landed.put(id, 1 + random.nextInt(2));
      rows.append(landed.get(id)).append(',').append(id).append('\n');
    }
    Project.write(dir.resolve("landing/" + landed.size() + ".csv"), rows.toString());
  }

  /** Lets the leases of dead runs run out. */
  private void timePasses() throws IOException {
    try (Stream<Path> all = Files.walk(dir, 3)) {
      all.filter(path -> path.endsWith("publishing"))
          .forEach(path -> path.toFile().setLastModified(1));
    }
  }

  private void check(DuckDb duck, String table, String step) throws SQLException {
    Stream<String> rows =
        landed.entrySet().stream().map(row -> row.getValue() + "\t" + row.getKey());
    assertThat(
            duck.run(
                "SELECT day, id FROM '" + dir.resolve(table) + "/day=*/*.parquet' ORDER BY id"))
        .as("%s after %s", table, step)
        .isEqualTo(
            Stream.concat(table.equals("table") ? Stream.of("0\t0") : Stream.empty(), rows)
                .toList());
  }

  /** Each kind of run dies after so many more changes than the last time, until one lives. */
  private void live(int stride, int leastRounds) throws Exception {
    Random random = new Random(stride);
    Project.write(dir.resolve("day-zero"), "day,id\n0,0\n");
    land(random);
    assertThat(replace(false) && ingest(false)).isTrue();
    List<Consumer<Boolean>> runs =
        List.of(this::ingest, this::compact, this::replace, this::follow);
    Set<Integer> survived = new HashSet<>();
    try (DuckDb duck = new DuckDb()) {
      for (int round = 0; round < leastRounds || survived.size() < runs.size(); round++) {
        int kind = round % runs.size();
        String step = "round " + round;
        land(random);
        if (kind > 0) {
          assertThat(ingest(false)).as(step).isTrue();
        }
        Mortal.STEPS_LEFT.set(1 + round / runs.size() * stride);
        runs.get(kind).accept(true);
        if (Mortal.STEPS_LEFT.get() > 0) {
          survived.add(kind);
        }
        timePasses();
        land(random);
        // A follower may fail beside a swap, and must then have taken nothing.
        CompletableFuture<Boolean> beside = CompletableFuture.supplyAsync(() -> follow(false));
        CompletableFuture<Boolean> compacted =
            random.nextInt(3) == 0
                ? CompletableFuture.supplyAsync(
                    () -> compact(false), Executors.newSingleThreadExecutor(Futures::daemon))
                : CompletableFuture.completedFuture(true);
        assertThat(ingest(false)).as(step).isTrue();
        CompletableFuture.allOf(beside, compacted).join();
        assertThat(follow(false)).as(step).isTrue();
        check(duck, "table", step);
        check(duck, "copy", step);
      }
    }
  }

  @Test
  void someDeathsOfEachRun() throws Exception {
    live(13, 0);
  }

  @Test
  @Tag("faults")
  void everyDeathOfEachRun() throws Exception {
    live(1, 100);
  }
}
