package dev.annoop.it.aggregate;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Column;
import dev.annoop.CombineSmallFiles;
import dev.annoop.Dialect;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.aggregate.CountDistinct;
import dev.annoop.aggregate.Max;
import dev.annoop.aggregate.Mean;
import dev.annoop.aggregate.Min;
import dev.annoop.aggregate.Sum;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.RowJobs;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every aggregate on every type that it takes gives what DuckDB does. */
@SuppressWarnings("ArrayRecordComponent")
class AggregatesAgainstDuckDbIT {
  @TempDir Path dir;

  enum Level {
    HIGH,
    LOW,
    MIDDLE
  }

  @Row
  record Sample(
      Integer team,
      BigDecimal price,
      Double share,
      Byte tiny,
      Short small,
      Integer whole,
      Long big,
      Float single,
      Double twice,
      BigDecimal money,
      Boolean flag,
      Character letter,
      String text,
      byte[] bytes,
      Level level,
      UUID id,
      LocalDate day,
      LocalTime clock,
      LocalDateTime local,
      Instant seen,
      int bare,
      long bareBig,
      double bareTwice) {}

  @Row
  record Totals(
      Integer team,
      BigDecimal price,
      Double share,
      @Count long all,
      @Count("tiny") long countTiny,
      @CountDistinct("tiny") long distinctTiny,
      @Min("tiny") Byte minTiny,
      @Max("tiny") Byte maxTiny,
      @Sum("tiny") Long sumTiny,
      @Mean("tiny") Double meanTiny,
      @Count("small") long countSmall,
      @CountDistinct("small") long distinctSmall,
      @Min("small") Short minSmall,
      @Max("small") Short maxSmall,
      @Sum("small") Long sumSmall,
      @Mean("small") Double meanSmall,
      @Count("whole") long countWhole,
      @CountDistinct("whole") long distinctWhole,
      @Min("whole") Integer minWhole,
      @Max("whole") Integer maxWhole,
      @Sum("whole") Long sumWhole,
      @Mean("whole") Double meanWhole,
      @Count("big") long countBig,
      @CountDistinct("big") long distinctBig,
      @Min("big") Long minBig,
      @Max("big") Long maxBig,
      @Sum("big") BigDecimal sumBig,
      @Mean("big") Double meanBig,
      @Count("single") long countSingle,
      @CountDistinct("single") long distinctSingle,
      @Min("single") Float minSingle,
      @Max("single") Float maxSingle,
      @Sum("single") Double sumSingle,
      @Mean("single") Double meanSingle,
      @Count("twice") long countTwice,
      @CountDistinct("twice") long distinctTwice,
      @Min("twice") Double minTwice,
      @Max("twice") Double maxTwice,
      @Sum("twice") Double sumTwice,
      @Mean("twice") Double meanTwice,
      @Count("money") long countMoney,
      @CountDistinct("money") long distinctMoney,
      @Min("money") BigDecimal minMoney,
      @Max("money") BigDecimal maxMoney,
      @Sum("money") BigDecimal sumMoney,
      @Mean("money") Double meanMoney,
      @Count("flag") long countFlag,
      @CountDistinct("flag") long distinctFlag,
      @Min("flag") Boolean minFlag,
      @Max("flag") Boolean maxFlag,
      @Count("letter") long countLetter,
      @CountDistinct("letter") long distinctLetter,
      @Min("letter") Character minLetter,
      @Max("letter") Character maxLetter,
      @Count("text") long countText,
      @CountDistinct("text") long distinctText,
      @Min("text") String minText,
      @Max("text") String maxText,
      @Count("bytes") long countBytes,
      @CountDistinct("bytes") long distinctBytes,
      @Min("bytes") byte[] minBytes,
      @Max("bytes") byte[] maxBytes,
      @Count("level") long countLevel,
      @CountDistinct("level") long distinctLevel,
      @Min("level") Level minLevel,
      @Max("level") Level maxLevel,
      @Count("id") long countId,
      @CountDistinct("id") long distinctId,
      @Min("id") UUID minId,
      @Max("id") UUID maxId,
      @Count("day") long countDay,
      @CountDistinct("day") long distinctDay,
      @Min("day") LocalDate minDay,
      @Max("day") LocalDate maxDay,
      @Count("clock") long countClock,
      @CountDistinct("clock") long distinctClock,
      @Min("clock") LocalTime minClock,
      @Max("clock") LocalTime maxClock,
      @Count("local") long countLocal,
      @CountDistinct("local") long distinctLocal,
      @Min("local") LocalDateTime minLocal,
      @Max("local") LocalDateTime maxLocal,
      @Count("seen") long countSeen,
      @CountDistinct("seen") long distinctSeen,
      @Min("seen") Instant minSeen,
      @Max("seen") Instant maxSeen,
      @Count("bare") long countBare,
      @CountDistinct("bare") long distinctBare,
      @Min("bare") int minBare,
      @Max("bare") int maxBare,
      @Sum("bare") long sumBare,
      @Mean("bare") double meanBare,
      @Count("bareBig") long countBareBig,
      @CountDistinct("bareBig") long distinctBareBig,
      @Min("bareBig") long minBareBig,
      @Max("bareBig") long maxBareBig,
      @Sum("bareBig") BigDecimal sumBareBig,
      @Mean("bareBig") double meanBareBig,
      @Count("bareTwice") long countBareTwice,
      @CountDistinct("bareTwice") long distinctBareTwice,
      @Min("bareTwice") double minBareTwice,
      @Max("bareTwice") double maxBareTwice,
      @Sum("bareTwice") double sumBareTwice,
      @Mean("bareTwice") double meanBareTwice,
      @Mean("money") @Column(scale = 1) BigDecimal rounded) {}

  @CombineSmallFiles
  @InputRows(value = RowFormat.CSV, dialect = Dialect.RFC4180)
  @OutputRows(RowFormat.CSV)
  @Aggregate(Totals.class)
  @MapReduceJob
  static class TotalsMapper extends Mapper<NullWritable, Sample, NullWritable, Sample> {}

  private static final Map<String, String> COLUMNS =
      columns(
          "team INT;price DECIMAL(9,2);share DOUBLE;tiny TINYINT;small SMALLINT;whole INT;big"
              + " BIGINT;single FLOAT;twice DOUBLE;money DECIMAL(38,4);flag BOOLEAN;letter"
              + " TEXT;text TEXT;bytes TEXT;level TEXT;id UUID;day DATE;clock TIME;local"
              + " TIMESTAMP;seen TIMESTAMPTZ;bare INT;bareBig BIGINT;bareTwice DOUBLE");

  private static Map<String, String> columns(String list) {
    return Stream.of(list.split(";", -1))
        .collect(toMap(each -> each.split(" ", -1)[0], each -> each.split(" ", -1)[1]));
  }

  @SafeVarargs
  private static <T> T any(Random random, T... values) {
    int place = random.nextInt(values.length + 1);
    return place == values.length ? null : values[place];
  }

  /** Floats are multiples of a quarter, so that their sums do not depend on the order. */
  private static Sample sample(Random random, int teams) {
    int n = random.nextInt(200) - 100;
    return new Sample(
        any(random, random.nextInt(teams), random.nextInt(teams), random.nextInt(teams)),
        teams > 100 ? null : any(random, new BigDecimal("1.5"), new BigDecimal("1.50")),
        teams > 100 ? null : any(random, 0.0, -0.0, Double.NaN),
        any(random, (byte) n, Byte.MIN_VALUE),
        any(random, (short) n, Short.MAX_VALUE),
        any(random, n, Integer.MIN_VALUE, Integer.MAX_VALUE),
        any(random, (long) n, Long.MIN_VALUE, Long.MAX_VALUE),
        any(random, n / 4f, 0f, -0f),
        any(random, n / 4d, n * 1e6, random.nextInt(99) == 0 ? Double.POSITIVE_INFINITY : -0d),
        any(
            random,
            BigDecimal.valueOf(n, random.nextInt(5)),
            new BigDecimal("99999999999999.9999"),
            BigDecimal.valueOf(n).scaleByPowerOfTen(24),
            new BigDecimal("2.0"),
            new BigDecimal("2")),
        any(random, true, false),
        any(random, 'a', 'Z', 'é'),
        any(random, "", "a" + n, "\uFF5E", "😀"),
        any(random, new byte[0], new byte[] {(byte) n, 0}),
        any(random, Level.values()),
        any(random, new UUID(n, 1), new UUID(0, n)),
        any(random, LocalDate.ofEpochDay(n * 999L)),
        any(random, LocalTime.NOON.plusMinutes(n)),
        any(random, LocalDateTime.of(2027, 1, 2, 0, 0).plusNanos(n * 1000L)),
        any(random, Instant.ofEpochMilli(n)),
        n,
        n < 0 ? Long.MAX_VALUE : n,
        n / 4d);
  }

  /** The result's fields, each with its type and with the SQL that makes it. */
  private static Stream<List<String>> terms() {
    return Stream.of(Totals.class.getRecordComponents())
        .map(RecordComponent::getName)
        .map(
            name -> {
              Matcher parts =
                  Pattern.compile("(count|distinct|min|max|sum|mean)(.)(.*)").matcher(name);
              if (!parts.matches()) {
                return name.equals("all")
                    ? List.of(name, "BIGINT", "count(*)")
                    : name.equals("rounded")
                        ? List.of(
                            name,
                            "DECIMAL(38,1)",
                            "(sign(sum(money)) * (((abs(sum(money)) * 20 + count(money)) *"
                                + " 10000)::HUGEINT // (20000 * count(money))))::DECIMAL(37,0) *"
                                + " 0.1")
                        : List.of(name, COLUMNS.get(name), name);
              }
              String field = parts.group(2).toLowerCase(Locale.ROOT) + parts.group(3);
              boolean floating = COLUMNS.get(field).matches("FLOAT|DOUBLE");
              return switch (parts.group(1)) {
                case "count" -> List.of(name, "BIGINT", "count(" + field + ")");
                case "distinct" -> List.of(name, "BIGINT", "count(DISTINCT " + field + ")");
                case "sum" ->
                    List.of(name, floating ? "DOUBLE" : "DECIMAL(38,4)", "sum(" + field + ")");
                case "mean" -> List.of(name, "FLOAT", "avg(" + field + ")");
                default ->
                    List.of(
                        name,
                        COLUMNS.get(field),
                        (field.equals("bytes") ? "to_base64(%s(from_base64(%s)))" : "%s(%s)")
                            .formatted(parts.group(1), field));
              };
            });
  }

  /** Reads each value as text first, so that no number passes through a double. */
  private static String table(Path folder, Stream<List<String>> columns) {
    return columns
        .map(column -> "\"%1$s\"::%2$s AS \"%1$s\"".formatted(column.get(0), column.get(1)))
        .collect(
            joining(
                ", ",
                "(SELECT ",
                " FROM read_csv('"
                    + folder
                    + "/**/*.csv', all_varchar = true, quote = '\"', escape = '\"',"
                    + " allow_quoted_nulls = false))"));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 3, --reducers=1",
    "2, 600, 5, --reducers=3",
    "3, 6000, 4000, -Dmapreduce.task.io.sort.mb=1",
    "4, 6000, 9000000, -Dmapreduce.task.io.sort.mb=1",
    "5, 300, 9,"
        + " -Dmapreduce.job.reduce.shuffle.consumer.plugin.class=org.apache.hadoop.mapreduce.task.reduce.Shuffle",
    "6, 300, 9,"
        + " -Dmapreduce.job.map.output.collector.class=org.apache.hadoop.mapred.MapTask$MapOutputBuffer"
  })
  void onTheLocalRunner(long seed, int rows, int teams, String option) throws Exception {
    writeInput(seed, rows, teams);
    new TotalsDriver().execute(option, dir + "/in", dir + "/out");
    check();
  }

  private void writeInput(long seed, int rows, int teams) throws IOException {
    Random random = new Random(seed);
    for (int file = 0; file < 2; file++) {
      RowJobs.write(
          dir.resolve("in/" + file),
          RowFormat.CSV,
          Stream.generate(() -> sample(random, teams)).limit(rows).toList());
    }
  }

  private void check() throws SQLException {
    String theirs =
        terms()
                .map(term -> "(%s)::%s".formatted(term.get(2), term.get(1)))
                .collect(joining(", ", "(SELECT ", " FROM "))
            + table(
                dir.resolve("in"),
                COLUMNS.entrySet().stream()
                    .map(column -> List.of(column.getKey(), column.getValue())))
            + " GROUP BY team, price, share)";
    try (DuckDb duck = new DuckDb()) {
      duck.run(
          "CREATE TABLE theirs AS "
              + theirs
              + "; CREATE TABLE ours AS "
              + table(dir.resolve("out"), terms()));
      assertThat(duck.run("FROM ours LIMIT 1")).isNotEmpty();
      assertThat(
              duck.run(
                  "(FROM ours EXCEPT ALL FROM theirs ORDER BY ALL LIMIT 1) UNION ALL (FROM theirs"
                      + " EXCEPT ALL FROM ours ORDER BY ALL LIMIT 1)"))
          .isEmpty();
    }
  }

  /** Each first attempt dies after it has passed on many groups. */
  @Aggregate(Totals.class)
  @InputRows(value = RowFormat.CSV, dialect = Dialect.RFC4180)
  @OutputRows(RowFormat.CSV)
  @MapReduceJob
  static class RetriedMapper extends Mapper<NullWritable, Sample, NullWritable, Sample> {
    @Override
    protected void cleanup(Context context) {
      if (context.getTaskAttemptID().getId() == 0) {
        throw new IllegalStateException("The first attempt dies.");
      }
    }
  }

  @Test
  @Tag("faults")
  void withRetriedTasksOnYarn() throws Exception {
    writeInput(7, 6000, 4000);
    MiniCluster cluster = MiniCluster.shared();
    cluster.upload(dir.resolve("in"), "/retried/in");
    cluster
        .hadoopJar(
            dir,
            Project.jarWithTestJobs(Project.FORMATS_JAR, dir, "it/aggregate"),
            RetriedDriver.class.getName(),
            "-Dmapreduce.task.io.sort.mb=1",
            "--reducers=2",
            "/retried/in",
            "/retried/out")
        .await()
        .succeeded();
    cluster.download("/retried/out", dir.resolve("out"));
    check();
  }
}
