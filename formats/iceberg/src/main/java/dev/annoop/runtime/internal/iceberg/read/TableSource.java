package dev.annoop.runtime.internal.iceberg.read;

import dev.annoop.runtime.internal.iceberg.catalog.Catalogs;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Planning;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.Scan;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** The tables of one input. */
public final class TableSource implements Source {

  private static final long serialVersionUID = 1L;

  /** Only the client plans. */
  private final transient Catalogs catalogs;

  private final Query query;
  private final ArrayList<TableFiles> tables = new ArrayList<>();

  public TableSource(Catalogs catalogs, Query query) {
    this.catalogs = catalogs;
    this.query = query;
  }

  @Override
  public Scan plan(Planning planning) throws IOException {
    TableScan scan = new TableScan(query, planning);
    Set<NamedTable> named = new HashSet<>();
    for (String location : planning.locations) {
      NamedTable table = catalogs.table(location, planning.job.getConfiguration());
      // As with files, one that is named twice is read once.
      if (named.add(table)) {
        table.isInput = true;
        tables.add(table.doing("read", () -> scan.add(table, tables.size())));
      }
    }
    scan.obtainTokens();
    return scan;
  }

  @Override
  public PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) throws IOException {
    return new TableRecords(tables, query, bytes, heap, conf);
  }
}
