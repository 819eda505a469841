package dev.annoop.runtime.internal.iceberg;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.iceberg.catalog.Commit;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.merge.Merge;
import dev.annoop.runtime.internal.iceberg.merge.StoredRule;
import dev.annoop.runtime.internal.iceberg.schema.Evolution;
import dev.annoop.runtime.internal.iceberg.schema.Specs;
import dev.annoop.runtime.internal.iceberg.write.Layout;
import dev.annoop.runtime.internal.iceberg.write.Updates;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.SinkRows;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;

/** What a table must become to take a run's rows. Only {@link #widenPartitions} commits. */
final class TablePlan {
  private static final int NEW_VERSION = 2;

  /** The rows as the table stores them. */
  final DataType row;

  private final NamedTable table;
  private final SinkRows rows;
  private final OutputMode mode;

  TablePlan(NamedTable table, SinkRows rows, OutputMode mode) {
    this.table = table;
    this.rows = rows;
    this.mode = mode;
    row = Merge.storedRow(rows);
  }

  void check() throws IOException {
    if (rows.format != RowFormat.PARQUET) {
      throw new Refusal(
          "a table's files are written in Parquet, so the job needs"
              + " @OutputRows(RowFormat.PARQUET).");
    }
    BaseTable seen = table.seen();
    if (seen == null) {
      Specs.of(rows.partitionBy, row, Evolution.schemaFor(row, NEW_VERSION));
      return;
    }
    if (rows.merge != null && seen.operations().current().formatVersion() < 2) {
      throw new Refusal(
          "it has format version 1, which cannot delete single rows. Set its property"
              + " format-version to 2.");
    }
    if (rows.merge != null
        && mode != OutputMode.ALL
        && !rows.merge.deleteIf.isEmpty()
        && seen.schema().caseInsensitiveFindField(rows.merge.deleteIf) != null) {
      throw Refusal.of(
          "it has the column %s, but a merge does not store its deleteIf. Merge this table's rows"
              + " into a new one first.",
          rows.merge.deleteIf);
    }
    if (mode != OutputMode.ALL) {
      Specs.checkColumnsRemain(seen);
    }
    Table evolved = evolved(seen);
    if (rows.merge != null && mode != OutputMode.ALL && Updates.hasRows(seen)) {
      new StoredRule(rows.merge, row, evolved.schema()).check(seen);
    }
    Specs.checkStated(rows.partitionBy, row, evolved.spec());
    if (mode == OutputMode.PARTITIONS) {
      Updates.checkOnePartitioning(seen, seen.spec());
    }
    Services.get()
        .format(RowFormat.PARQUET, table.conf)
        .writing(table.conf)
        .checkCodec(Layout.codecOf(withCodec(seen.properties())));
  }

  /** The table as it will be once it takes the row. */
  Table evolved(BaseTable seen) throws IOException {
    Transaction trial = seen.newTransaction();
    evolve(trial, seen.operations().current());
    return trial.table();
  }

  /**
   * The library cannot take files of a partitioning in the commit that widens one of its columns,
   * so such a change is committed first.
   */
  void widenPartitions() throws IOException {
    BaseTable seen = table.seen();
    if (seen == null) {
      return;
    }
    Schema wanted = evolved(seen).schema();
    if (seen.specs().values().stream()
        .flatMap(spec -> spec.fields().stream())
        .map(PartitionField::sourceId)
        .allMatch(id -> Objects.equals(wanted.findType(id), seen.schema().findType(id)))) {
      return;
    }
    if (table.isInput) {
      throw new Refusal(
          "a job that reads it cannot widen a column that it is partitioned by. Let another job do"
              + " that first.");
    }
    new Commit(table).make(null, this::evolve);
  }

  void evolve(Transaction transaction, TableMetadata from) throws IOException {
    Evolution.stage(
        row, rows.merge != null && mode != OutputMode.ALL, transaction, from.formatVersion());
  }

  Transaction creation() throws IOException {
    Schema schema = Evolution.schemaFor(row, NEW_VERSION);
    return table.create(
        schema,
        Specs.of(rows.partitionBy, row, schema),
        withCodec(
            Map.of(
                TableProperties.FORMAT_VERSION,
                Integer.toString(NEW_VERSION),
                // Otherwise each commit would leave a metadata file for good.
                TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
                "true")));
  }

  /** A codec that the job asks for wins over the table's. */
  Map<String, String> withCodec(Map<String, String> properties) {
    Map<String, String> own = new HashMap<>(properties);
    if (rows.codec != null) {
      String name = rows.codec.replaceAll(".*\\.|Codec$", "").toLowerCase(Locale.ROOT);
      own.put(
          TableProperties.PARQUET_COMPRESSION,
          switch (name) {
            case "", "none" -> "uncompressed";
            case "default", "deflate" -> "gzip";
            case "zstandard" -> "zstd";
            default -> name;
          });
    }
    return own;
  }
}
