package dev.annoop.benchmarks;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** TPC-H's two large tables at one scale, in the forms that DuckDB writes. */
record TpchTables(double scale) {
  static final String ITEM =
      "orderkey BIGINT, partkey BIGINT, suppkey BIGINT, linenumber INT, quantity DECIMAL(15,2),"
          + " extendedprice DECIMAL(15,2), discount DECIMAL(15,2), tax DECIMAL(15,2), returnflag"
          + " STRING, linestatus STRING, shipdate DATE, commitdate DATE, receiptdate DATE,"
          + " shipinstruct STRING, shipmode STRING, comment STRING";
  static final String ORDER =
      "orderkey BIGINT, custkey BIGINT, orderstatus STRING, totalprice DECIMAL(15,2), orderdate"
          + " DATE, orderpriority STRING, clerk STRING, shippriority INT, comment STRING";

  Path items() throws IOException {
    return generated(TpchTable.LINE_ITEM, ITEM);
  }

  Path orders() throws IOException {
    return generated(TpchTable.ORDERS, ORDER);
  }

  Path customers() throws IOException {
    return generated(
        TpchTable.CUSTOMER,
        "custkey BIGINT, name STRING, address STRING, nationkey INT, phone STRING, acctbal"
            + " DECIMAL(15,2), mktsegment STRING, comment STRING");
  }

  private Path generated(TpchTable<?> table, String columns) throws IOException {
    return Inputs.made(
        table.getTableName() + "-" + scale,
        (folder, random) -> {
          Path text = folder.resolve("rows.tbl");
          try (Writer out = Files.newBufferedWriter(text)) {
            for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
              String line = row.toLine();
              out.append(line, 0, line.length() - 1).append('\n');
            }
          }
          Inputs.inDuckDb(
              "COPY (FROM read_csv('%s', delim = '|', header = false, columns = %s)) TO '%s/all.parquet'"
                  .formatted(text, Contest.asStruct(columns), folder));
          Files.delete(text);
        });
  }

  /** The orders in 2,000 files. */
  Path smallOrders() throws IOException {
    Path orders = orders();
    return Inputs.made(
        orders.getFileName() + "-small",
        (folder, random) -> {
          Inputs.inDuckDb(
              "SET partitioned_write_max_open_files = 2000; SET threads = 1; COPY (SELECT *, hash(orderkey) %% 2000 AS file FROM '%s/*.parquet' ORDER BY file) TO '%s' (FORMAT parquet, PARTITION_BY file)"
                  .formatted(orders, folder));
          for (Path file : Inputs.files(folder)) {
            Path parent = file.resolve("..").normalize();
            Files.move(
                file, folder.resolve(parent.getFileName().toString().substring(5) + ".parquet"));
            Files.delete(parent);
          }
        });
  }
}
