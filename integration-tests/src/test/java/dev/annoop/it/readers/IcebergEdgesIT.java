package dev.annoop.it.readers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.harness.Engine;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.Spark;
import dev.annoop.harness.ToolRun;
import dev.annoop.internal.OutputRules;
import dev.annoop.runtime.driver.JobSpec;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Spark passes over our files by their metrics and partitions, and still finds each edge value of
 * each type.
 */
@Tag("readers")
class IcebergEdgesIT {
  @TempDir static Path dir;
  private static URLClassLoader classes;

  @BeforeAll
  static void compile() throws IOException {
    classes = EdgeTable.compileRows(dir);
  }

  static Stream<FieldType> types() {
    // A table of version 2 has no nanoseconds, and Spark has no time of day.
    return Stream.of(FieldType.values())
        .filter(
            type -> !type.declaration.matches(".*(precision = 9\\) \\S*(Time|Instant)|LocalTime)"));
  }

  @ParameterizedTest
  @MethodSource("types")
  void sparkFindsEachValue(FieldType type) throws Exception {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(classes);
    try {
      EdgeTable edges = new EdgeTable(dir, "written", RowFormat.PARQUET, type);
      edges.write(classes);
      Class<?> row = classes.loadClass("Edges$Nested" + type);
      for (String term : termsFor(type)) {
        Path folder = dir.resolve(type + term.replaceAll("\\W", ""));
        JobSpec copy =
            JobSpec.named("copy")
                .mapper(Mapper.class, NullWritable.class, row)
                .inputRows(RowFormat.PARQUET, row)
                .outputRows(RowFormat.PARQUET, row);
        RowJobs.driver(term.isEmpty() ? copy : copy.partitionBy(term))
            .execute("--threads=1", edges.folder().toString(), "iceberg:" + folder);
        check(Spark.tableAt(folder), "parquet.`" + edges.folder() + "`", edges, term);
        assertThat(ToolRun.of("head", "--json", "-n", 99, "iceberg:" + folder).printed().lines())
            .as(term)
            .containsExactlyInAnyOrderElementsOf(
                ToolRun.of("head", "--json", "-n", 99, edges.folder()).printed().lines().toList());
      }
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private static List<String> termsFor(FieldType type) {
    // Iceberg itself passes over a partition of NaN, and cannot store the least decimal rounded
    // down.
    String identity = type.name().endsWith("NOT_FINITE") ? "id" : "v";
    String truncate = type.declaration.contains("BigDecimal") ? "truncate(1, v)" : "truncate(2, v)";
    return Stream.of(
            "", identity, "bucket(4, v)", truncate, "year(v)", "month(v)", "day(v)", "hour(v)")
        .filter(
            term ->
                term.isEmpty()
                    || (!type.declaration.contains("byte[]")
                        && OutputRules.partitionFault(
                                term,
                                List.of(term),
                                Map.of("v", "v", "id", "id"),
                                Map.of(
                                    "v",
                                    type.declaration
                                        .replaceFirst(".* ", "")
                                        .replace("String", "java.lang.String")))
                            .isEmpty()))
        .toList();
  }

  /** The same rows in a folder, which has no metadata to prune by, are the oracle. */
  private static void check(String table, String plain, EdgeTable edges, String term)
      throws Exception {
    Engine spark = Engine.SPARK_ICEBERG;
    assertThat(spark.show("SELECT * FROM " + table))
        .as(term)
        .containsExactlyInAnyOrderElementsOf(spark.show("SELECT * FROM " + plain));
    String kind = spark.run("SELECT typeof(v) FROM " + table + " LIMIT 1").get(0).get(0).toString();
    List<String> conditions =
        new ArrayList<>(List.of("v IS NULL", "v IS NOT NULL", "part.innerValue IS NULL"));
    for (List<Object> value :
        spark.run(
            "SELECT hex(CAST(v AS "
                + (kind.equals("binary") ? "BINARY" : "STRING")
                + ")) FROM "
                + plain
                + " WHERE v IS NOT NULL")) {
      String literal =
          kind.equals("binary")
              ? "X'" + value.get(0) + "'"
              : "CAST(CAST(X'" + value.get(0) + "' AS STRING) AS " + kind + ")";
      Stream.of("v = ", "v >= ", "v < ", "part.innerValue = ")
          .forEach(comparison -> conditions.add(comparison + literal));
    }
    // Iceberg takes no NaN to compare with, and to it no NaN is greater than a number.
    conditions.removeIf(
        condition -> edges.type().name().endsWith("NOT_FINITE") && condition.contains("4E614E"));
    Function<String, String> query =
        from ->
            IntStream.range(0, conditions.size())
                .mapToObj(
                    i -> "SELECT %d, id FROM %s WHERE %s".formatted(i, from, conditions.get(i)))
                .collect(joining(" UNION ALL "));
    spark.run("CREATE OR REPLACE TEMP VIEW oracle AS SELECT * FROM " + plain + " LIMIT 1000");
    assertThat(spark.show(query.apply(table)))
        .as("%s %s", term, conditions)
        .containsExactlyInAnyOrderElementsOf(spark.show(query.apply("oracle")));
    if (term.isEmpty() && !edges.type().name().endsWith("NOT_FINITE")) {
      assertThat(
              spark.show(
                  "SELECT readable_metrics.v.lower_bound IS NOT NULL,"
                      + " readable_metrics.v.value_count = record_count FROM "
                      + table
                      + ".files"))
          .containsOnly("[true, true]");
    }
  }
}
