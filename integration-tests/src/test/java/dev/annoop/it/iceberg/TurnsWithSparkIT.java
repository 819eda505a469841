package dev.annoop.it.iceberg;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.harness.Engine;
import dev.annoop.harness.Spark;
import dev.annoop.harness.ToolRun;
import dev.annoop.runtime.driver.JobSpec;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Spark and Annoop take turns on one table, and after each turn both read the same rows. */
@Tag("readers")
class TurnsWithSparkIT {
  @Row
  record Place(String city, @Column(optional = true) Integer floor) {}

  /**
   * The table starts with {@code name} and a narrow {@code n}, and {@code extra} comes and goes.
   */
  @Row
  record Item(
      long id,
      @Column(aliases = "name") String label,
      Long n,
      Instant time,
      @Column(precision = 12, scale = 2) BigDecimal price,
      List<String> tags,
      Place place,
      @Column(optional = true) Double extra) {
    String shown() {
      return Arrays.asList(
              id,
              label,
              n,
              time,
              price,
              tags,
              place == null ? null : Arrays.asList(place.city, place.floor),
              extra)
          .toString();
    }
  }

  private static final List<String> TERMS =
      List.of("days(time)", "bucket(3, id)", "months(time)", "truncate(10, price)", "n", "time");

  private Lake lake;
  private Random random;
  private String ours;
  private String theirs;
  private int version;
  private String format;
  private String label = "name";
  private boolean hasExtra;
  private boolean hasFloor;
  private String term;
  private long nextId;
  private final List<String> history = new ArrayList<>();

  static Stream<Arguments> tables() {
    return Stream.of(1, 2, 3)
        .flatMap(
            version ->
                Stream.of("parquet", "orc", "avro").map(format -> Arguments.of(version, format)));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static List<String> sql(String statement, Object... values) throws Exception {
    return Engine.SPARK_ICEBERG.show(statement.formatted(values));
  }

  @ParameterizedTest
  @MethodSource("tables")
  void bothReadTheSameRows(int formatVersion, String fileFormat, @TempDir Path dir)
      throws Exception {
    version = formatVersion;
    format = fileFormat;
    lake = new Lake(dir);
    random = new Random(31L * version + format.hashCode() + Integer.getInteger("seed", 0));
    ours = lake.table("t");
    theirs = Spark.tableAt(dir.resolve("t"));
    sql(
        "CREATE TABLE %s (id BIGINT NOT NULL, name STRING, n INT, time TIMESTAMP, price DECIMAL(9,"
            + " 2), tags ARRAY<STRING>, place STRUCT<city: STRING>) USING iceberg TBLPROPERTIES"
            + " ('format-version' = '%d', 'write.format.default' = '%s')",
        theirs, version, format);
    List<Integer> turns =
        new ArrayList<>(IntStream.range(0, 30).map(turn -> turn % 17).boxed().toList());
    Collections.shuffle(turns, random);
    turns.addAll(0, List.of(0, 0));
    for (int turn : turns) {
      take(turn);
      assertSameRows();
      String[] where = {
        "id >= " + random.nextLong(nextId),
        "n = 2",
        "price < 20.5",
        "time < 1970-01-01T00:00:00Z",
        "n is null",
        "label != x1"
      };
      assertSameRows(where[random.nextInt(where.length)]);
    }
    assertThat(sparksRows("true")).isNotEmpty();
  }

  private List<String> sparksRows(String where) throws Exception {
    return sql(
        "SELECT id, %s, n, time, price, tags, IF(place IS NULL, NULL, struct(place.city, %s)), %s"
            + " FROM %s WHERE %s",
        label, hasFloor ? "place.floor" : "NULL", hasExtra ? "extra" : "NULL", theirs, where);
  }

  private void assertSameRows(String... where) throws Exception {
    String condition =
        where.length == 0
            ? "true"
            : where[0]
                .replace("label", label)
                .replace("x1", "'x1'")
                .replaceFirst("1970.*", "TIMESTAMP '$0'");
    assertThat(
            lake
                .read(
                    ours,
                    Item.class,
                    Stream.of(where).map(each -> "--where=" + each).toArray(String[]::new))
                .stream()
                .map(Item::shown))
        .as("%s after %s", condition, history)
        .containsExactlyInAnyOrderElementsOf(sparksRows(condition));
  }

  private List<Item> newItems() {
    return Stream.generate(() -> item(nextId++)).limit(6).toList();
  }

  private Item item(long id) {
    boolean empty = random.nextInt(5) == 0;
    return empty
        ? new Item(id, null, null, null, null, null, null, null)
        : new Item(
            id,
            "x" + random.nextInt(3),
            (long) random.nextInt(4),
            Instant.EPOCH
                .plus(random.nextInt(5) * 20L - 40, ChronoUnit.HOURS)
                .minusNanos(1000L * random.nextInt(2)),
            BigDecimal.valueOf(random.nextInt(5000) - 1000, 2),
            Arrays.asList("t" + id, null),
            new Place("c" + id, random.nextInt(9)),
            random.nextInt(8) / 4.0);
  }

  private String values() {
    return newItems().stream()
        .map(
            item ->
                item.label == null
                    ? "(%d, NULL, NULL, NULL, NULL, NULL, NULL%s)"
                        .formatted(item.id, hasExtra ? ", NULL" : "")
                    : "(%d, '%s', %d, TIMESTAMP '%s', %s, array('s'), named_struct('city', 'c'%s)%s)"
                        .formatted(
                            item.id,
                            item.label,
                            item.n,
                            item.time,
                            item.price,
                            hasFloor ? ", 'floor', 1" : "",
                            hasExtra ? ", 0.5" : ""))
        .collect(joining(", "));
  }

  /** Annoop's own change must give what the model says, as Spark reads it. */
  private void annoop(String what, UnaryOperator<List<String>> model, Callable<?> change)
      throws Exception {
    history.add(what);
    List<String> expected = model.apply(new ArrayList<>(sparksRows("true")));
    String lineage = "SELECT id, _row_id, _last_updated_sequence_number FROM " + theirs;
    List<String> ids = version == 3 && what.matches("compact.*|delete") ? sql("%s", lineage) : null;
    change.call();
    assertThat(sparksRows("true")).as("%s", history).containsExactlyInAnyOrderElementsOf(expected);
    if (ids != null) {
      assertThat(sql("%s", lineage)).as("%s", history).isSubsetOf(ids);
    }
  }

  private void write(
      String what, JobSpec job, List<Item> items, String option, Predicate<String> goes)
      throws Exception {
    annoop(
        what,
        rows ->
            Stream.concat(rows.stream().filter(goes.negate()), items.stream().map(Item::shown))
                .toList(),
        () -> {
          lake.load(job, items, option, ours);
          label = "label";
          hasExtra = true;
          hasFloor = true;
          return true;
        });
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void spark(String statement, Object... values) throws Exception {
    history.add(statement.formatted(values).replace(theirs, "t").replaceFirst("VALUES.*", ""));
    sql(statement, values);
  }

  private void take(int turn) throws Exception {
    String name = theirs.substring("disk.".length());
    String mode = version > 1 && random.nextInt(3) > 0 ? "merge-on-read" : "copy-on-write";
    switch (turn) {
      case 0, 1 -> spark("INSERT INTO %s VALUES %s", theirs, values());
      case 2, 3 -> {
        spark(
            "ALTER TABLE %s SET TBLPROPERTIES ('write.delete.mode' = '%2$s', 'write.update.mode' ="
                + " '%2$s', 'write.delete.granularity' = '%3$s')",
            theirs, mode, random.nextBoolean() ? "file" : "partition");
        spark(
            turn == 2
                ? "DELETE FROM %s WHERE id %% 5 = %d"
                : "UPDATE %s SET n = n + 1 WHERE id %% 4 = %d",
            theirs,
            random.nextInt(4));
      }
      case 4 -> {
        spark(
            "ALTER TABLE %s %s",
            theirs, hasExtra ? "DROP COLUMN extra" : "ADD COLUMN extra DOUBLE");
        hasExtra = !hasExtra;
      }
      case 5 -> {
        spark(
            "ALTER TABLE %s RENAME COLUMN %s TO %s",
            theirs, label, label.equals("name") ? "label" : "name");
        label = label.equals("name") ? "label" : "name";
      }
      case 6 -> {
        if (term != null) {
          spark("ALTER TABLE %s DROP PARTITION FIELD %s", theirs, term);
        }
        term =
            TERMS.stream()
                .filter(other -> !other.equals(term))
                .toList()
                .get(random.nextInt(TERMS.size() - 1));
        spark("ALTER TABLE %s ADD PARTITION FIELD %s", theirs, term);
      }
      case 7 ->
          spark(
              "CALL disk.system.rewrite_data_files(table => '%s', options => map('rewrite-all',"
                  + " 'true'))",
              name);
      case 8 ->
          spark(
              "CALL disk.system.expire_snapshots(table => '%s', older_than => TIMESTAMP"
                  + " '9000-01-01', retain_last => 3)",
              name);
      case 9 -> {
        List<String> parents =
            sql(
                "SELECT snapshot_id FROM %1$s.history WHERE is_current_ancestor ORDER BY"
                    + " made_current_at DESC",
                theirs);
        spark(
            "CALL disk.system.rollback_to_snapshot('%s', %s)",
            name, parents.get(Math.min(1, parents.size() - 1)).replaceAll("[\\[\\]]", ""));
      }
      case 10 -> {
        if (version > 1) {
          spark(
              "SELECT java_method('EqualityDeletes', 'write', '%s', '%s', '%d,%d,%d')",
              lake.dir.resolve("t"), format, nextId - 1, random.nextLong(nextId), nextId);
        }
      }
      case 11 -> write("append", Lake.loading(Item.class), newItems(), "--append", row -> false);
      case 12 -> {
        if (version > 1) {
          List<Item> items =
              Stream.concat(Stream.of(item(nextId - 2), item(nextId / 2 - 2)), newItems().stream())
                  .toList();
          write(
              "merge",
              Lake.loading(Item.class).mergeBy("id"),
              items,
              "--append",
              row -> items.stream().anyMatch(item -> row.startsWith("[" + item.id + ",")));
        }
      }
      case 13 ->
          annoop(
              "compact",
              rows -> rows,
              () ->
                  ToolRun.of("compact", "--expire", random.nextBoolean() ? "0s" : "7d", ours)
                      .printed());
      case 14 -> {
        String where =
            List.of("n = 1", "n < 1", "n is null", "id = " + (nextId - 3)).get(random.nextInt(4));
        List<String> matching = sparksRows(where);
        annoop(
            "delete",
            rows -> rows.stream().filter(row -> !matching.contains(row)).toList(),
            () ->
                assertThat(ToolRun.of("delete", "--where", where, ours).printed())
                    .contains(" " + matching.size() + " row"));
      }
      case 15 ->
          write("overwrite", Lake.loading(Item.class), newItems(), "--overwrite=all", row -> true);
      default -> spark("INSERT OVERWRITE %s VALUES %s, %s", theirs, values(), values());
    }
  }
}
