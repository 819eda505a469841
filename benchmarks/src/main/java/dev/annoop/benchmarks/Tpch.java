package dev.annoop.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileUtil;

/** Queries and conversions on TPC-H's tables, against a warm Spark. */
final class Tpch {
  static final TpchTables TABLES =
      new TpchTables(Double.parseDouble(System.getenv().getOrDefault("SCALE", "1")));
  private static final String TWO = "--reducers=2";

  private static final List<String> Q6_CONDITIONS =
      List.of(
          "--where=shipdate >= 1994-01-01",
          "--where=shipdate < 1995-01-01",
          "--where=discount >= 0.05",
          "--where=discount <= 0.07",
          "--where=quantity < 24");

  static final String Q1 =
      """
      SELECT returnflag, linestatus, sum(quantity) AS quantity, sum(extendedprice) AS price,
        sum(extendedprice * (1 - discount)) AS discounted,
        sum(extendedprice * (1 - discount) * (1 + tax)) AS charge,
        round(avg(quantity), 2) AS meanquantity, round(avg(extendedprice), 2) AS meanprice,
        round(avg(discount), 2) AS meandiscount, count(*) AS lines
      FROM t WHERE shipdate <= DATE '1998-09-02' GROUP BY 1, 2 ORDER BY 1, 2
      """;

  private Tpch() {}

  static void queries() throws IOException, InterruptedException {
    Path items = TABLES.items();
    new Contest("pricing-summary")
        .of(items)
        .query(Q1)
        .to(
            "csv",
            "returnflag STRING, linestatus STRING, quantity DECIMAL(38,2), price DECIMAL(38,2),"
                + " discounted DECIMAL(38,4), charge DECIMAL(38,6), meanquantity DOUBLE, meanprice"
                + " DOUBLE, meandiscount DOUBLE, lines BIGINT")
        .run("Q1");
    revenueChange(new Contest("revenue-change").of(items)).run("Q6");
    revenueChange(new Contest("revenue-where", Q6_CONDITIONS).of(items)).run("Q6 with --where");
    new Contest("order-revenue", TWO)
        .of("orders", TABLES.orders())
        .of("items", items)
        .query(
            """
            SELECT orderkey, custkey, orderdate,
              CAST(sum(extendedprice * (1 - discount)) AS DECIMAL(18, 4)) AS revenue
            FROM orders JOIN items USING (orderkey) GROUP BY 1, 2, 3
            """)
        .to("parquet", "orderkey BIGINT, custkey BIGINT, orderdate DATE, revenue DECIMAL(18,4)")
        .run("Join orders with lineitem");
    new Contest("distinct-parts", TWO)
        .of(items)
        .query("SELECT suppkey, count(DISTINCT partkey) AS parts FROM t GROUP BY 1")
        .to("csv", "suppkey BIGINT, parts BIGINT")
        .run("Distinct parts for each supplier");
    new Contest("sort-items", TWO)
        .of(items)
        .sortedBy("shipdate")
        .to("parquet", TpchTables.ITEM)
        .run("lineitem in total order");
  }

  private static Contest revenueChange(Contest contest) {
    return contest
        .query(
            """
            SELECT sum(extendedprice * discount) AS revenue FROM t
            WHERE shipdate >= DATE '1994-01-01' AND shipdate < DATE '1995-01-01'
              AND discount BETWEEN 0.05 AND 0.07 AND quantity < 24
            """)
        .to("csv", "revenue DECIMAL(38,4)");
  }

  static void orc() throws IOException, InterruptedException {
    Path items = TABLES.items();
    new Contest("items-to-orc")
        .ofText(Inputs.converted(items, "csv"), "csv", TpchTables.ITEM)
        .to("orc", TpchTables.ITEM)
        .run("lineitem, CSV to ORC");
    Path orc = keepOutput("orc");
    revenueChange(new Contest("revenue-from-orc").ofTwins(orc, "orc", items)).run("Q6 from ORC");
    revenueChange(new Contest("revenue-from-orc", Q6_CONDITIONS).ofTwins(orc, "orc", items))
        .run("Q6 from ORC, with --where too");
    Path few =
        Inputs.derived(
            TABLES.orders(),
            "5000-keys",
            "parquet",
            "SELECT * REPLACE (custkey % 5000 AS custkey) FROM t LIMIT 250000");
    LocalRuns.start(
            LocalRuns.FORMATS_JAR,
            Map.of(),
            "annoop",
            LocalRuns.ANNOOP,
            "scatter-orders",
            "--threads=1",
            few)
        .await()
        .succeeded();
    Path small = keepOutput("small-orc");
    for (Path file : Inputs.files(small)) {
      Path folder = file.resolve("..").normalize();
      if (!file.toString().endsWith(".orc")) {
        Files.delete(file);
      } else {
        Files.move(file, small.resolve(folder.getFileName().toString().substring(8) + ".orc"));
      }
    }
    for (File folder : requireNonNull(small.toFile().listFiles(File::isDirectory))) {
      Files.delete(folder.toPath());
    }
    new Contest("count-orc")
        .ofTwins(small, "orc", few)
        .query("SELECT orderstatus, count(*) AS orders FROM t GROUP BY 1")
        .to("csv", "orderstatus STRING, orders BIGINT")
        .run("Count 5,000 small ORC files by one column");
  }

  /** Makes Annoop's last output an input. */
  private static Path keepOutput(String name) throws IOException {
    FileUtil.fullyDelete(LocalRuns.output(name).toFile());
    return Files.move(LocalRuns.output("annoop"), LocalRuns.output(name));
  }

  static void conversions() throws IOException, InterruptedException {
    Path items = TABLES.items();
    Path orders = TABLES.orders();
    new Contest("load-items")
        .ofText(Inputs.converted(items, "csv"), "csv", TpchTables.ITEM)
        .to("parquet", TpchTables.ITEM)
        .run("lineitem, CSV to Parquet");
    new Contest("export-items")
        .of(items)
        .to("csv", TpchTables.ITEM)
        .run("lineitem, Parquet to CSV");
    new Contest("load-orders")
        .ofText(Inputs.converted(orders, "json"), "json", TpchTables.ORDER)
        .to("parquet", TpchTables.ORDER)
        .run("orders, JSON to Parquet");
    new Contest("merge-orders")
        .of(TABLES.smallOrders())
        .to("parquet", TpchTables.ORDER)
        .run("orders, 2,000 Parquet files into few");
    new Contest("partition-orders")
        .of(orders)
        .partitionedBy("orderdate")
        .to("parquet", TpchTables.ORDER)
        .run("orders into 2,406 daily partitions");
  }

  /** Other shapes of data and of job, made from the same tables. */
  static void shapes() throws IOException, InterruptedException {
    Path items = TABLES.items();
    Path orders = TABLES.orders();
    new Contest("to-avro").of(orders).to("avro", TpchTables.ORDER).run("orders, Parquet to Avro");
    Path avro = keepOutput("avro");
    new Contest("from-avro")
        .ofTwins(avro, "avro", orders)
        .to("parquet", TpchTables.ORDER)
        .run("orders, Avro to Parquet");
    new Contest("copy-baskets")
        .of(
            Inputs.derived(
                items,
                "baskets",
                "parquet",
                "SELECT orderkey, list(struct_pack(partkey, quantity, shipmode)) AS lines FROM t"
                    + " GROUP BY 1"))
        .to("parquet", "orderkey BIGINT, lines STRING")
        .run("Lists of rows, Parquet to Parquet");
    String wide =
        IntStream.range(0, 100)
            .mapToObj(i -> "s" + i + " STRING, n" + i + " INT")
            .collect(joining(", "));
    String cells =
        IntStream.range(0, 100)
            .mapToObj(
                i ->
                    "'v' || hash(orderkey, %d) %% %d AS s%d, hash(custkey, %d) %% 100000 AS n%d"
                        .formatted(i, 10 + i * i, i, i, i))
            .collect(joining(", "));
    new Contest("load-wide")
        .ofText(
            Inputs.derived(
                orders, "wide", "csv", "SELECT " + cells + " FROM t WHERE orderkey % 5 = 0"),
            "csv",
            wide)
        .to("parquet", wide)
        .run("200 columns, CSV to Parquet");
    new Contest("sort-comments", TWO)
        .ofText(
            Inputs.derived(
                orders,
                "greek",
                "csv",
                "SELECT * REPLACE (translate(trim(comment), 'aeioustr', 'αειουστρ') AS comment)"
                    + " FROM t"),
            "csv",
            TpchTables.ORDER)
        .sortedBy("comment")
        .to("csv", TpchTables.ORDER)
        .run("orders in total order of non-ASCII text");
    new Contest("orders-from-csv")
        .ofText(Inputs.converted(orders, "csv.gz"), "csv", TpchTables.ORDER)
        .to("parquet", TpchTables.ORDER)
        .run("orders, gzipped CSV to Parquet");
    new Contest("name-suppliers")
        .of(items)
        .of(
            "suppliers",
            Inputs.derived(
                items,
                "suppliers",
                "parquet",
                "SELECT DISTINCT suppkey, 'Supplier#' || suppkey AS name FROM t"))
        .query("SELECT orderkey, name FROM t JOIN suppliers USING (suppkey)")
        .to("parquet", "orderkey BIGINT, name STRING")
        .run("lineitem with a side file of suppliers");
  }
}
