package dev.annoop.runtime.internal.iceberg.catalog;

import java.io.IOException;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

/** What knows a table's latest metadata: a catalog, or the table's own folder. */
interface Home {

  /** The table as it is now, or null if there is none. */
  @Nullable BaseTable load() throws IOException;

  /** Starts a table that nobody sees until the transaction is committed. */
  Transaction create(Schema schema, PartitionSpec spec, Map<String, String> properties)
      throws IOException;

  /** Refuses a table that cannot be changed or created safely. */
  default void checkWritable(@Nullable BaseTable table) throws IOException {}

  /** A folder at or above the place of a new table, if one is known. */
  @Nullable String placeOfNew() throws IOException;
}
