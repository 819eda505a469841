package dev.annoop.runtime.internal.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.read.RowBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.filter2.columnindex.RowRanges;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * Rules out row groups and pages whose least and greatest values show that {@code --where} wants
 * none of their rows.
 */
final class RowGroupPruning {
  private final ParquetFileReader reader;
  private final RowBuilder rows;

  /** By the index of its field, each column whose statistics can tell. */
  private final Map<Integer, Scalars> columns = new TreeMap<>();

  RowGroupPruning(ParquetFileReader reader, RowBuilder rows) {
    this.reader = reader;
    this.rows = rows;
  }

  void consider(int field, Scalars column) {
    if (rows.isFilteredBy(field) && column.keepsOrder()) {
      columns.put(field, column);
    }
  }

  /** The rows of a group from the first that may match to the last. Null stands for all of them. */
  @Nullable RowRanges in(BlockMetaData group) throws IOException {
    for (Map.Entry<Integer, Scalars> column : columns.entrySet()) {
      ColumnChunkMetaData chunk = chunkOf(group, column.getValue());
      Statistics<?> range = chunk.getStatistics();
      if (range != null
          && (range.hasNonNullValue()
              ? !mayMatch(
                  column.getKey(),
                  ByteBuffer.wrap(range.getMinBytes()),
                  ByteBuffer.wrap(range.getMaxBytes()))
              : range.getNumNulls() == group.getRowCount())) {
        return RowRanges.EMPTY;
      }
    }
    // The library can pass over pages only if every column says where its own lie.
    if (!group.getColumns().stream().allMatch(chunk -> chunk.getOffsetIndexReference() != null)) {
      return null;
    }
    RowRanges wanted = null;
    for (int field : columns.keySet()) {
      RowRanges pages = byPages(group, field);
      if (pages != null) {
        wanted = wanted == null ? pages : RowRanges.intersection(wanted, pages);
      }
    }
    return wanted;
  }

  private static ColumnChunkMetaData chunkOf(BlockMetaData group, Scalars column) {
    return group.getColumns().stream()
        .filter(chunk -> chunk.getPath().equals(ColumnPath.get(column.type.getName())))
        .findFirst()
        .orElseThrow(() -> new ParquetDecodingException("A row group lacks a column."));
  }

  private @Nullable RowRanges byPages(BlockMetaData group, int field) throws IOException {
    ColumnChunkMetaData chunk = chunkOf(group, requireNonNull(columns.get(field)));
    ColumnIndex index = reader.readColumnIndex(chunk);
    if (index == null) {
      return null;
    }
    List<Boolean> onlyNulls = index.getNullPages();
    List<ByteBuffer> least = index.getMinValues();
    List<ByteBuffer> greatest = index.getMaxValues();
    IntSummaryStatistics pages =
        IntStream.range(0, onlyNulls.size())
            .filter(
                page ->
                    !onlyNulls.get(page) && mayMatch(field, least.get(page), greatest.get(page)))
            .summaryStatistics();
    OffsetIndex places = reader.readOffsetIndex(chunk);
    return pages.getCount() == 0
        ? RowRanges.EMPTY
        : RowRanges.builder()
            .addSelectedRange(
                places.getFirstRowIndex(pages.getMin()),
                places.getLastRowIndex(pages.getMax(), group.getRowCount()))
            .build();
  }

  private boolean mayMatch(int field, ByteBuffer least, ByteBuffer greatest) {
    Scalars column = requireNonNull(columns.get(field));
    return rows.mayMatch(field, column.ofStatistic(least), column.ofStatistic(greatest));
  }
}
