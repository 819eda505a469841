package dev.annoop.benchmarks;

import java.io.IOException;
import java.nio.file.Path;

/** Filters, groups and lookups on a table in the shape of H2O's db-benchmark, against Spark. */
record Scans(long rows) {
  private static final String COLUMNS =
      "id1 STRING, id2 STRING, id3 STRING, id4 INT, id5 INT, id6 INT, v1 INT, v2 INT, v3 DOUBLE";

  /** Two text columns have 100 values, and one has 100,000. The same goes for three of numbers. */
  private Path table() throws IOException {
    return selected(
        "table-" + rows,
        """
        printf('id%03d', 1 + draw(i, 1, 100)) AS id1, printf('id%03d', 1 + draw(i, 2, 100)) AS id2,
        printf('id%010d', 1 + draw(i, 3, 100000)) AS id3, 1 + draw(i, 4, 100) AS id4,
        1 + draw(i, 5, 100) AS id5, 1 + draw(i, 6, 100000) AS id6, 1 + draw(i, 7, 5) AS v1,
        1 + draw(i, 8, 15) AS v2, draw(i, 9, 100000000)::DOUBLE / 1000000 AS v3
        """,
        rows);
  }

  private static Path customers() throws IOException {
    return selected(
        "customers",
        "printf('id%010d', i + 1) AS id3, 'region-' || draw(i, 1, 500) AS region,"
            + " draw(i, 2, 1000) AS rank",
        100_000);
  }

  /** Each has an inner row, up to six of 200 tags, and up to three items. */
  private Path events() throws IOException {
    return selected(
        "nested-events-" + rows / 5,
        """
        i AS id, {os: 'os-' || draw(i, 1, 8), model: 'model-' || draw(i, 2, 1000)} AS device,
        ['tag-' || draw(8 * i + n, 3, 200) FOR n IN range(draw(i, 4, 7))] AS tags,
        [{sku: draw(8 * i + n, 5, 100000), units: 1 + draw(8 * i + n, 6, 9)}
          FOR n IN range(draw(i, 7, 4))] AS items
        """,
        rows / 5);
  }

  /** A draw is a seeded number below a bound, for one row and column. */
  private static Path selected(String name, String columns, long count) throws IOException {
    return Inputs.made(
        name,
        (folder, random) ->
            Inputs.inDuckDb(
                """
                CREATE MACRO draw(i, col, bound) AS (hash(16 * i + col) %% bound::UBIGINT)::INT;
                COPY (SELECT %s FROM range(%d) numbers(i)) TO '%s/all.parquet'\
                """
                    .formatted(columns, count, folder)));
  }

  void run() throws IOException, InterruptedException {
    Path table = table();
    new Contest("sum-small-groups")
        .of(table)
        .query("SELECT id1, id2, sum(v1) AS v1 FROM t GROUP BY 1, 2")
        .to("parquet", "id1 STRING, id2 STRING, v1 BIGINT")
        .run("Sum by the two small text columns");
    // The last digits of a mean depend on the order of the rows.
    new Contest("sum-large-groups")
        .of(table)
        .query("SELECT id3, sum(v1) AS v1, avg(v3) AS v3 FROM t GROUP BY 1")
        .to("parquet", "id3 STRING, v1 BIGINT, v3 FLOAT")
        .run("Sum and mean by the large text column");
    new Contest("sum-single-rows")
        .of(table)
        .query(
            "SELECT id1, id2, id3, id4, id5, id6, sum(v3) AS v3, count(*) AS lines FROM t"
                + " GROUP BY 1, 2, 3, 4, 5, 6")
        .to("parquet", COLUMNS.replace("v1 INT, v2 INT", "lines BIGINT"))
        .run("Sum by six columns, where no group repeats");
    new Contest("copy-table", "--where=id1 = id042")
        .of(table)
        .query("SELECT * FROM t WHERE id1 = 'id042'")
        .to("parquet", COLUMNS)
        .run("--where on one text value, copying all columns");
    new Contest("look-up")
        .of(table)
        .of("customers", customers())
        .query("SELECT region, rank, v1, v3 FROM t JOIN customers USING (id3)")
        .to("parquet", "region STRING, rank INT, v1 INT, v3 DOUBLE")
        .run("Look each row up in a side file of 100,000 rows");
    new Contest("count-tags")
        .of(events())
        .query(
            "SELECT os, tag, count(*) AS events"
                + " FROM (SELECT device.os AS os, explode(tags) AS tag FROM t) GROUP BY 1, 2")
        .to("parquet", "os STRING, tag STRING, events BIGINT")
        .run("Count the items of the events' lists");
  }
}
