package dev.annoop.runtime.internal.iceberg.tool;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.iceberg.catalog.Commit;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.read.FilePlanner;
import dev.annoop.runtime.internal.iceberg.read.LiveFiles;
import dev.annoop.runtime.internal.iceberg.read.LiveRows;
import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.CompactOptions;
import dev.annoop.runtime.internal.spi.table.RowFile;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.CloseableIterable;

/** A table as the tools see it: one part, with the columns of its current schema. */
public final class ToolTable implements Table {
  private final NamedTable table;
  private final Configuration conf;

  public ToolTable(NamedTable table, Configuration conf) {
    this.table = table;
    this.conf = conf;
  }

  @Override
  public String name() {
    return table.name.replaceAll("/+$", "").replaceFirst(".*[:/.]", "");
  }

  @Override
  public List<Part> parts() throws IOException {
    Schema schema = table.existing().schema();
    RowFile whole =
        new RowFile(
            table.name,
            Piece.whole(table.name, 0),
            new RowSpec(RowFormat.PARQUET, Object[].class),
            Columns.fieldsOf(schema.asStruct()),
            List.of()) {
          @Override
          public long read(List<RowField> fields, long mostBad, Visitor<Object[]> visitor)
              throws IOException {
            return fields.isEmpty()
                ? 0
                : table.doing(
                    "read",
                    () ->
                        visit(DataType.ofFields(fields.toArray(RowField[]::new)), schema, visitor));
          }
        };
    return List.of(visitor -> visitor.visit(whole));
  }

  /** Plans no more files than the visitor wants. */
  private long visit(DataType row, Schema schema, Visitor<Object[]> visitor) throws IOException {
    FilePlanner planner = new FilePlanner(table, schema, 0);
    try (CloseableIterable<FileScanTask> tasks = LiveFiles.of(table.existing());
        LiveRows rows =
            new LiveRows(planner.files, row, List.of(), List.of(), Heap.ofThisProcess(), conf)) {
      for (FileScanTask task : tasks) {
        rows.open(planner.pieceOf(task.file(), task.deletes()), null);
        for (Object next; (next = rows.next()) != null; ) {
          if (!visitor.visit((Object[]) next)) {
            return 0;
          }
        }
      }
    }
    return 0;
  }

  @Override
  public void compact(CompactOptions options, PrintStream out, PrintStream err) throws IOException {
    change("compact", () -> new TableCompaction(table, options).run(conf, out, err));
    if (options.expire != null) {
      change(
          "expire the snapshots of",
          () -> new Expiry(table, options.expire).run(options.dryRun, options.dryRun ? out : err));
    }
  }

  @Override
  public void delete(List<String> where, boolean dryRun, Class<?> jarClass, PrintStream out)
      throws IOException {
    change("delete from", () -> new Deletion(table, where).run(dryRun, jarClass, conf, out));
  }

  private void change(String verb, NamedTable.Work work) throws IOException {
    table.existing();
    table.checkWritable();
    table.change(verb, () -> Commit.untilSettled(table, work));
  }
}
