package dev.annoop.runtime.internal.inspect;

import dev.annoop.runtime.internal.spi.table.ReadOptions;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.runtime.internal.spi.table.TableTools;
import org.apache.hadoop.conf.Configuration;

/** Gives the tools every location that no other kind of table claims. */
public final class FolderTools implements TableTools {
  @Override
  public String scheme() {
    return "";
  }

  @Override
  public Table open(String location, ReadOptions options, Configuration conf) {
    return new FolderTable(location, options, conf);
  }
}
