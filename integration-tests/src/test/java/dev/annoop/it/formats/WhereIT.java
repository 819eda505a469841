package dev.annoop.it.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.Everything;
import dev.annoop.harness.RemoteDisk;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.Samples;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobSpec;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.StorageStatistics;
import org.apache.hadoop.io.NullWritable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --where} gives the rows that an {@code if} would, and reads little else. */
class WhereIT {
  @TempDir Path dir;

  private static final Map<String, IntPredicate> COMPARISONS =
      Map.of(
          "=",
          order -> order == 0,
          "!=",
          order -> order != 0,
          "<",
          order -> order < 0,
          "<=",
          order -> order <= 0,
          ">",
          order -> order > 0,
          ">=",
          order -> order >= 0);

  @SuppressWarnings("unchecked")
  private static boolean holds(Object value, String comparison, Object wanted) {
    if (value instanceof Double || value instanceof Float) {
      double a = ((Number) value).doubleValue();
      double b = ((Number) wanted).doubleValue();
      return (Double.isNaN(a) || Double.isNaN(b))
          ? comparison.equals("!=")
          : COMPARISONS.get(comparison).test(a < b ? -1 : a > b ? 1 : 0);
    }
    return value != null
        && COMPARISONS
            .get(comparison)
            .test(
                value instanceof byte[] bytes
                    ? Arrays.compareUnsigned(bytes, (byte[]) wanted)
                    : value instanceof String || value instanceof UUID
                        ? Arrays.compareUnsigned(
                            value.toString().getBytes(UTF_8), wanted.toString().getBytes(UTF_8))
                        : ((Comparable<Object>) value).compareTo(wanted));
  }

  private static String typed(Object value) {
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : value instanceof Enum<?> constant ? constant.name() : value.toString();
  }

  /** Files of three rows each have statistics that rule many out. */
  @Test
  void everyTypeComparesAsInJava() throws IOException {
    Samples samples = new Samples(1, true);
    List<Everything.Flat> rows = Stream.generate(samples::flat).limit(36).toList();
    for (int i = 0; i < rows.size(); i += 3) {
      RowJobs.write(dir.resolve("in/" + (100 + i)), RowFormat.PARQUET, rows.subList(i, i + 3));
    }
    Random random = new Random(1);
    RecordComponent[] fields = Everything.Flat.class.getRecordComponents();
    for (int i = 0; i < 2 * fields.length; i++) {
      int field = i % fields.length;
      List<Object> values =
          rows.stream()
              .map(row -> Samples.fields(row).get(field))
              .filter(value -> value != null && typed(value).matches("[^\\x00- ,\"=]+"))
              .toList();
      Object wanted = values.get(random.nextInt(values.size()));
      Object other = values.get(random.nextInt(values.size()));
      String comparison = List.of("=", "!=", "<", "<=", ">", ">=", "in").get(random.nextInt(7));
      String condition =
          fields[field].getName()
              + " "
              + comparison
              + " "
              + typed(wanted)
              + (comparison.equals("in") ? ", " + typed(other) : "");
      Predicate<Object> test =
          value ->
              comparison.equals("in")
                  ? holds(value, "=", wanted) || holds(value, "=", other)
                  : holds(value, comparison, wanted);

      assertThat(
              Samples.show(
                  RowJobs.read(
                      dir.resolve("in"),
                      RowFormat.PARQUET,
                      Everything.Flat.class,
                      "--where",
                      condition)))
          .as(condition)
          .isEqualTo(
              Samples.show(
                  rows.stream().filter(row -> test.test(Samples.fields(row).get(field))).toList()));
    }
  }

  @Row
  record Reading(long id, String note, List<Integer> parts) {}

  /** The local disk under another scheme, which notes what is listed and counts what is read. */
  public static final class Watched extends RemoteDisk {
    static final String OPTION = "-Dfs.watched.impl=" + Watched.class.getName();
    static final Set<String> LISTED = ConcurrentHashMap.newKeySet();

    @Override
    public URI getUri() {
      return URI.create("watched:///");
    }

    @Override
    public FileStatus[] listStatus(org.apache.hadoop.fs.Path folder) throws IOException {
      LISTED.add(folder.getName());
      return super.listStatus(folder);
    }

    static long bytesRead() {
      StorageStatistics all = FileSystem.getGlobalStorageStatistics().get("watched");
      return all == null ? 0 : all.getLong("bytesRead");
    }
  }

  private <R> List<R> watching(String input, RowFormat format, Class<R> row, String... conditions) {
    RowJobs.Keep.ROWS.clear();
    Watched.LISTED.clear();
    RowJobs.driver(
            JobSpec.named("read")
                .mapper(RowJobs.Keep.class, NullWritable.class, NullWritable.class)
                .inputRows(format, row)
                .combineSmallFiles())
        .execute(
            Stream.concat(
                    Stream.of(conditions).map(condition -> "--where=" + condition),
                    Stream.of(
                        Watched.OPTION,
                        "--threads=1",
                        "--overwrite",
                        "--allow-empty",
                        "watched:" + dir.resolve(input),
                        dir + "/out"))
                .toArray(String[]::new));
    return RowJobs.Keep.ROWS.stream().map(row::cast).toList();
  }

  @Test
  void aHundredthOfASortedFileReadsUnderATenthOfItsBytes() throws IOException {
    Random random = new Random(1);
    List<Reading> rows =
        IntStream.range(0, 1_200_000)
            .mapToObj(
                id ->
                    new Reading(
                        id,
                        Long.toHexString(random.nextLong()).repeat(1 + id % 5),
                        id % 7 == 0 ? List.of(id, 1) : List.of()))
            .toList();
    Path file = RowJobs.write(dir.resolve("in"), RowFormat.PARQUET, rows);
    long before = Watched.bytesRead();

    assertThat(
            watching("in", RowFormat.PARQUET, Reading.class, "id >= 314000", "id < 326000")
                .equals(rows.subList(314_000, 326_000)))
        .isTrue();
    assertThat(Watched.bytesRead() - before).isBetween(1L, Files.size(file) / 10);
  }

  @Row
  record Hit(LocalDate day, String site, int count) {}

  @Test
  void aWeekOfTenYearsListsOnlyItsFolders() throws IOException {
    LocalDate first = LocalDate.of(2020, 1, 1);
    for (int day = 0; day < 3650; day++) {
      TextFiles.write(
          dir.resolve("in/day=" + first.plusDays(day) + "/part-0.csv"),
          "site,count\na," + day + "\n");
    }

    assertThat(watching("in", RowFormat.CSV, Hit.class, "day >= 2020-01-11", "day<2020-01-18"))
        .extracting(Hit::count)
        .containsExactly(10, 11, 12, 13, 14, 15, 16);
    assertThat(Watched.LISTED).filteredOn(name -> name.startsWith("day=")).hasSize(7);
  }

  @Test
  void appendingToManyPartitionsListsFewOfThem() throws IOException {
    for (int site = 0; site < 10_000; site++) {
      Files.createDirectories(dir.resolve("table/site=" + site));
    }
    TextFiles.write(dir.resolve("table/site=9999/part-0.csv"), "day,count\n");
    TextFiles.write(dir.resolve("in.csv"), "day,site,count\n2020-01-01,5,1\n");
    Watched.LISTED.clear();

    JobResult result =
        RowJobs.driver(RowJobs.copy(Hit.class, RowFormat.CSV, RowFormat.CSV).partitionBy("site"))
            .execute(
                Watched.OPTION, "--append", dir + "/in.csv", "watched:" + dir.resolve("table"));

    assertThat(result.outputFiles()).isEqualTo(1);
    assertThat(Watched.LISTED)
        .filteredOn(name -> name.startsWith("site="))
        .containsOnly("site=5", "site=9999");
  }

  @Test
  void aNullPartitionMatchesNothingAndAnEmptyOneIsText() throws IOException {
    TextFiles.write(
        dir.resolve("in/site=__HIVE_DEFAULT_PARTITION__/part-0.csv"), "day,count\n2020-01-01,1\n");
    TextFiles.write(
        dir.resolve("in/site=__HIVE_DEFAULT_PARTITION__/part-0.site=.csv"),
        "day,count\n2020-01-01,2\n");
    TextFiles.write(
        dir.resolve("in/site=a%2Fb/part-0.csv"), "day,count\n2020-01-01,3\n2020-01-01,4\n");

    assertThat(watching("in", RowFormat.CSV, Hit.class, "site != x"))
        .extracting(Hit::count)
        .containsExactly(2, 3, 4);
    assertThat(watching("in", RowFormat.CSV, Hit.class, "site ="))
        .extracting(Hit::count)
        .containsExactly(2);
    assertThat(watching("in", RowFormat.CSV, Hit.class, "site = a/b", "count > 3"))
        .extracting(Hit::count)
        .containsExactly(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "colour = red|names no field",
        "count = many|'many' is not an int",
        "count == 1|is no condition",
        "count <> 1|is no condition",
        "count|is no condition",
        "site = 'a'|no quotes",
        "site in (a, b)|no quotes or brackets",
        "site in [a,b]|no quotes or brackets",
        "site != \u2018a\u2019|no quotes",
        "site != a && count = 2|a --where of its own",
        "site != a, count = 2|a --where of its own",
        "site = a and count > 1|a --where of its own"
      })
  void aMistakeIsRefused(String condition, String cause) throws IOException {
    TextFiles.write(dir.resolve("in/part-0.csv"), "day,site,count\n");
    assertThatThrownBy(() -> watching("in", RowFormat.CSV, Hit.class, condition))
        .hasMessageContaining(cause)
        .matches(failure -> ((JobException) failure).isRefusal());
  }

  @Row
  record Visit(long id, String source) {}

  @Test
  void aConditionsValueMayStandInBrackets() throws Exception {
    TextFiles.write(dir.resolve("table/a.csv"), "id,source\n1,(none)\n2,none\n");
    RowJobs.driver(RowJobs.copy(Visit.class, RowFormat.CSV, RowFormat.JSON))
        .execute("--where", "source = (none)", dir + "/table", dir + "/copy");

    assertThat(RowJobs.read(dir.resolve("copy"), RowFormat.JSON, Visit.class))
        .containsExactly(new Visit(1, "(none)"));
  }
}
