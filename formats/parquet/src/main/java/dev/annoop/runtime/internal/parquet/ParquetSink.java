package dev.annoop.runtime.internal.parquet;

import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.RowWriter;
import dev.annoop.runtime.internal.model.Heap;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** One Parquet file of rows. */
final class ParquetSink implements RowWriter {
  /** Tells Hive that old dates are not in the Julian calendar. */
  private static final Map<String, String> METADATA =
      Collections.singletonMap("writer.date.proleptic", "true");

  private final ParquetEncoding encoding;
  private final ParquetOutput file;

  ParquetSink(OutputStream out, DataType row, CompressionCodecName codec, Heap heap)
      throws IOException {
    encoding = new ParquetEncoding(row);
    file = new ParquetOutput(out, encoding.schema, METADATA, column -> codec, heap);
    encoding.startGroup(file.columns());
  }

  @Override
  public void write(Object row) throws IOException {
    encoding.write(row);
    if (file.endRows(1)) {
      encoding.startGroup(file.columns());
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
