package dev.annoop.it.tables;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Mortal;
import dev.annoop.it.tables.HitsTable.Hit;
import dev.annoop.runtime.internal.hadoop.Futures;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A table's life, by a seed. Files land, move and are compressed. Runs ingest, compact, replace and
 * follow, some at once and many dying, and after each death someone changes the table by hand.
 */
class RandomTableLifeIT {
  private enum Run {
    INGEST,
    COMPACT,
    REPLACE,
    FOLLOW
  }

  @TempDir Path dir;

  private HitsTable table;
  private Random random;
  private long lastId;

  /** The rows of days 1 and 2, which are only added to. */
  private final Set<Hit> landed = new HashSet<>();

  /** The rows of day 0, which is replaced and changed by hand. */
  private Set<Hit> dayZero = Set.of();

  private void land() throws IOException {
    List<Hit> hits = new ArrayList<>();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      hits.add(new Hit(1 + random.nextInt(2), ++lastId));
    }
    landed.addAll(hits);
    HitsTable.writeCsv(dir.resolve("landing/" + lastId + ".csv"), hits);
  }

  /** Does to the landing folder what operators do. None of it adds a row. */
  private void disturbLanding() throws IOException {
    Path landing = dir.resolve("landing");
    List<Path> files;
    try (Stream<Path> all = Files.walk(landing.toRealPath())) {
      files = all.filter(Files::isRegularFile).sorted().toList();
    }
    Path file = files.get(random.nextInt(files.size()));
    Path renamed = file.resolveSibling("r" + lastId + "-" + file.getFileName());
    switch (random.nextInt(5)) {
      case 0 -> Files.move(file, renamed);
      case 1 -> Files.createLink(renamed, file);
      case 2 ->
          Files.move(
              file,
              Files.createDirectories(landing.resolve("done")).resolve(renamed.getFileName()));
      case 3 -> {
        Path disk = Files.move(landing.toRealPath(), dir.resolve("disk-" + lastId));
        Files.deleteIfExists(landing);
        Files.createSymbolicLink(landing, disk);
      }
      default -> {
        if (file.toString().endsWith(".csv")) {
          Path packed = file.resolveSibling(file.getFileName() + ".gz");
          try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            Files.copy(file, out);
          }
          Files.setLastModifiedTime(packed, Files.getLastModifiedTime(file));
          Files.delete(file);
        }
      }
    }
  }

  /** Returns whether day 0 is now as the hand has left it. */
  private boolean changeByHand(Run killed) throws IOException, SQLException {
    switch (random.nextInt(3)) {
      case 0 -> {
        table.deleteDay(0);
        dayZero = Set.of();
      }
      case 1 -> {
        dayZero = Set.of(new Hit(0, ++lastId));
        table.rewriteDay(new Hit(0, lastId));
      }
      default -> {
        if (killed == Run.COMPACT) {
          table.deleteAll("_annoop-.*");
          assertThat(table.compact(Mortal.conf(false), "table")).isZero();
        } else {
          assertThat(table.compact(Mortal.conf(false), "table/day=1")).isZero();
        }
        return false;
      }
    }
    return true;
  }

  private static Set<Hit> with(Set<Hit> some, Set<Hit> others) {
    return Stream.concat(some.stream(), others.stream()).collect(toSet());
  }

  private void checkAfterDeath(Set<Hit> earlier, Set<Hit> replacement, String step)
      throws IOException {
    // Of a run that appends, any of the files may be in.
    table.assertRightOrError(
        "table",
        rows -> {
          Set<Hit> zero = rows.stream().filter(hit -> hit.day() == 0).collect(toSet());
          return rows.containsAll(earlier)
              && with(landed, zero).containsAll(rows)
              && (zero.equals(dayZero) || zero.equals(replacement));
        },
        step);
    table.assertRightOrError("copy", landed::containsAll, step);
  }

  /** Each kind of run dies after so many more changes than the last time, until one lives. */
  private void live(int stride, int leastRounds) throws Exception {
    random = new Random(stride);
    Configuration lives = Mortal.conf(false);
    Set<Run> survived = new HashSet<>();
    try (DuckDb duck = new DuckDb()) {
      table = new HitsTable(dir, RowFormat.PARQUET, duck);
      landed.add(new Hit(1, ++lastId));
      HitsTable.writeCsv(dir.resolve("landing/first.csv"), landed);
      assertThat(table.ingest(lives) + table.follow(lives)).isEmpty();
      for (int round = 0; round < leastRounds || survived.size() < Run.values().length; round++) {
        Run kind = Run.values()[round % Run.values().length];
        String step = "round " + round;
        disturbLanding();
        Set<Hit> earlier = new HashSet<>(landed);
        land();
        if (kind != Run.INGEST) {
          assertThat(table.ingest(lives)).as(step).isEmpty();
          earlier.addAll(landed);
        }
        if (kind == Run.COMPACT && !dayZero.isEmpty()) {
          // Day 0 gets a second file, so that it is swapped too.
          Hit more = new Hit(0, ++lastId);
          duck.run(
              "COPY (SELECT %d::BIGINT AS id) TO '%s/table/day=0/%d.parquet'"
                  .formatted(lastId, dir, lastId));
          dayZero = with(dayZero, Set.of(more));
        }

        Set<Hit> replacement = kind == Run.REPLACE ? Set.of(new Hit(0, ++lastId)) : dayZero;
        Mortal.STEPS_LEFT.set(1 + round / Run.values().length * stride);
        Configuration dies = Mortal.conf(true);
        switch (kind) {
          case INGEST -> table.ingest(dies);
          case COMPACT -> table.compact(dies, "table");
          case REPLACE -> table.replace(dies, replacement);
          case FOLLOW -> table.follow(dies);
        }
        if (Mortal.STEPS_LEFT.get() > 0) {
          survived.add(kind);
        }
        Mortal.timePasses(dir);
        checkAfterDeath(earlier, replacement, "the death in " + step);
        replacement = changeByHand(kind) ? dayZero : replacement;
        checkAfterDeath(earlier, replacement, "the hand in " + step);

        land();
        // A follower may fail beside a swap, and must then have taken nothing.
        CompletableFuture<String> beside = CompletableFuture.supplyAsync(() -> table.follow(lives));
        CompletableFuture<Integer> compacted =
            random.nextInt(3) == 0
                ? CompletableFuture.supplyAsync(
                    () -> table.compact(lives, "table"),
                    Executors.newSingleThreadExecutor(Futures::daemon))
                : CompletableFuture.completedFuture(0);
        assertThat(table.ingest(lives)).as(step).isEmpty();
        CompletableFuture.allOf(beside, compacted).join();
        assertThat(table.follow(lives)).as(step).isEmpty();
        if (table.asDuckDbReads("table").orElseThrow().containsAll(replacement)) {
          dayZero = replacement;
        }
        table.assertHolds("table", with(landed, dayZero), step);
        table.assertHolds("copy", landed, step);
      }
    }
  }

  @Test
  @Tag("ci")
  void someDeathsOfEachRun() throws Exception {
    live(13, 0);
  }

  @Test
  @Tag("faults")
  void everyDeathOfEachRun() throws Exception {
    live(1, 100);
  }
}
