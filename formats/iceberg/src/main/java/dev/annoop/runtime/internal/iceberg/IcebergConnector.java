package dev.annoop.runtime.internal.iceberg;

import dev.annoop.runtime.internal.iceberg.catalog.Catalogs;
import dev.annoop.runtime.internal.iceberg.read.TableSource;
import dev.annoop.runtime.internal.iceberg.tool.ToolTable;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.Source;
import dev.annoop.runtime.internal.spi.table.Connector;
import dev.annoop.runtime.internal.spi.table.Connectors;
import dev.annoop.runtime.internal.spi.table.Table;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** The locations that start with {@code iceberg:}. The library is loaded only once one is used. */
public final class IcebergConnector implements Connector {

  private final Catalogs catalogs = new Catalogs();

  @Override
  public String scheme() {
    return Connectors.ICEBERG;
  }

  @Override
  public Source source(Query query, Configuration conf) {
    return new TableSource(catalogs, query);
  }

  @Override
  public Sink sink(String location, OutputMode mode, Configuration conf) throws IOException {
    return new TableSink(catalogs.table(location, conf), mode);
  }

  @Override
  public Table table(String location, Configuration conf) throws IOException {
    return new ToolTable(catalogs.table(location, conf), conf);
  }

  @Override
  public void close() {
    catalogs.close();
  }
}
