package dev.annoop.runtime.internal.parquet.write;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.TableColumn;
import dev.annoop.runtime.internal.spi.format.TableFile;
import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** One Parquet file of rows. */
public final class ParquetRowWriter implements TableFile {
  /** Tells Hive that old dates are not in the Julian calendar. */
  private static final Map<String, String> METADATA =
      Collections.singletonMap("writer.date.proleptic", "true");

  private final ParquetEncoding encoding;
  private final ParquetOutput file;

  /**
   * @param columns null unless the file is for a table that numbers its columns
   */
  public ParquetRowWriter(
      OutputStream out,
      DataType row,
      @Nullable List<TableColumn> columns,
      CompressionCodecName codec,
      Heap heap)
      throws IOException {
    encoding = new ParquetEncoding(row, columns);
    file =
        new ParquetOutput(
            out,
            encoding.schema,
            withSparksCalendar(METADATA, encoding.schema),
            column -> codec,
            heap);
    encoding.startGroup(file.columns());
  }

  /** Adds to Annoop's own metadata what Spark needs for a file with dates. */
  public static Map<String, String> withSparksCalendar(
      Map<String, String> metadata, MessageType schema) {
    Map<String, String> all = new TreeMap<>(metadata);
    if (metadata.equals(METADATA)
        && schema.getColumns().stream().anyMatch(ParquetRowWriter::hasDates)) {
      all.put(WritersCalendar.SPARKS_VERSION, WritersCalendar.GREGORIAN_SPARK);
    }
    return all;
  }

  private static boolean hasDates(ColumnDescriptor column) {
    LogicalTypeAnnotation type = column.getPrimitiveType().getLogicalTypeAnnotation();
    return type instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation
        || type instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
  }

  @Override
  public void write(Object row) throws IOException {
    encoding.write(row);
    if (file.endRows(1)) {
      encoding.startGroup(file.columns());
    }
  }

  @Override
  public long length() {
    return file.length();
  }

  @Override
  public Map<Integer, Statistics> statistics() {
    return statisticsOf(file.groups());
  }

  @Override
  public List<Long> blockOffsets() {
    return file.groups().stream().map(BlockMetaData::getStartingPos).collect(toList());
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** By the id of each column, what all row groups together hold. */
  private static Map<Integer, Statistics> statisticsOf(List<BlockMetaData> groups) {
    Map<Integer, Statistics> all = new HashMap<>();
    for (int i = 0; !groups.isEmpty() && i < groups.get(0).getColumns().size(); i++) {
      PrimitiveType type = groups.get(0).getColumns().get(i).getPrimitiveType();
      Statistics column = new Statistics();
      org.apache.parquet.column.statistics.Statistics<?> range =
          org.apache.parquet.column.statistics.Statistics.createStats(type);
      for (BlockMetaData group : groups) {
        ColumnChunkMetaData chunk = group.getColumns().get(i);
        column.bytes += chunk.getTotalSize();
        column.values += chunk.getValueCount();
        range.mergeStatistics(chunk.getStatistics());
      }
      column.nulls = range.getNumNulls();
      column.nans = Math.max(0, range.getNanCount());
      if (range.hasNonNullValue() && column.values > column.nulls + column.nans) {
        column.least = plain(range.genericGetMin());
        column.greatest = plain(range.genericGetMax());
      }
      all.put(type.getId().intValue(), column);
    }
    return all;
  }

  private static Object plain(Object bound) {
    return bound instanceof Binary ? ((Binary) bound).getBytes() : bound;
  }
}
