package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.format.TableColumn;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PropertyUtil;

/** How the rows of one run are stored: in which columns, partitions and files. */
public final class Layout implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Iceberg's specification has this for a table that names no codec. */
  private static final String USUAL_CODEC = "gzip";

  public final Schema schema;
  public final PartitionSpec spec;
  final ArrayList<TableColumn> columns;
  private final String folder;
  final String codec;
  final long targetBytes;
  final MetricsConfig metrics;

  /**
   * @param properties the table's, or others in their place
   */
  public Layout(
      DataType row,
      Schema schema,
      PartitionSpec spec,
      Map<String, String> properties,
      MetricsConfig metrics,
      RunFolder folder)
      throws IOException {
    this.schema = schema;
    this.spec = spec;
    this.metrics = metrics;
    this.folder = folder.location;
    columns = new ArrayList<>(Columns.storing(row, schema.asStruct()));
    codec = codecOf(properties);
    targetBytes = targetOf(properties);
  }

  public static String codecOf(Map<String, String> properties) {
    return properties
        .getOrDefault(TableProperties.PARQUET_COMPRESSION, USUAL_CODEC)
        .toLowerCase(Locale.ROOT)
        .replace("uncompressed", "none")
        .replace("lz4_raw", "lz4");
  }

  public static long targetOf(Map<String, String> properties) {
    return PropertyUtil.propertyAsLong(
        properties,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  public static Map<String, String> withTarget(Map<String, String> properties, long bytes) {
    Map<String, String> own = new HashMap<>(properties);
    own.put(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(bytes));
    return own;
  }

  /** A location that no file has. */
  public String newFile(String suffix) {
    return folder + "/" + UUID.randomUUID() + suffix;
  }

  /**
   * Refuses a table that another writer has changed in such a way that these files would be
   * misread.
   */
  public void checkStillFits(DataType row, Table now) throws IOException {
    PartitionSpec same = now.specs().get(spec.specId());
    if (same == null
        || !same.fields().equals(spec.fields())
        || !fit(columns, Columns.storing(row, now.schema().asStruct()), now.schema())) {
      throw new FatalException(
          "its columns or its partitioning have changed while this run wrote its rows. Run it"
              + " again.");
    }
  }

  private boolean fit(List<TableColumn> written, List<TableColumn> wanted, Schema now) {
    for (int i = 0; i < written.size(); i++) {
      TableColumn one = written.get(i);
      TableColumn other = wanted.get(i);
      if (one.id != other.id
          || (other.required && !one.required)
          || !fit(one.parts, other.parts, now)
          || (one.parts.isEmpty()
              && !TypeUtil.isPromotionAllowed(
                  schema.findType(one.id), now.findType(one.id).asPrimitiveType()))) {
        return false;
      }
    }
    return true;
  }
}
