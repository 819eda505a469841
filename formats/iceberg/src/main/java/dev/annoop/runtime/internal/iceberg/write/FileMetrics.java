package dev.annoop.runtime.internal.iceberg.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spi.format.TableFile;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What the table's metadata says of the columns of a new file. Readers pass over the file by it.
 */
final class FileMetrics {
  private final Map<Integer, Long> sizes = new HashMap<>();
  private final Map<Integer, Long> values = new HashMap<>();
  private final Map<Integer, Long> nulls = new HashMap<>();
  private final Map<Integer, Long> nans = new HashMap<>();
  private final Map<Integer, ByteBuffer> lower = new HashMap<>();
  private final Map<Integer, ByteBuffer> upper = new HashMap<>();

  private FileMetrics() {}

  static Metrics of(TableFile file, long rows, Layout layout) {
    FileMetrics all = new FileMetrics();
    file.statistics()
        .forEach(
            (id, column) -> {
              all.sizes.put(id, column.bytes);
              MetricsModes.MetricsMode mode = layout.metrics.columnMode(id);
              // Only a column that lies in no list or map has one value for each row.
              if (layout.schema.accessorForField(id) != null
                  && !mode.equals(MetricsModes.None.get())) {
                all.add(id, layout.schema.findType(id), column, mode);
              }
            });
    return new Metrics(rows, all.sizes, all.values, all.nulls, all.nans, all.lower, all.upper);
  }

  private void add(int id, Type type, TableFile.Statistics column, MetricsModes.MetricsMode mode) {
    values.put(id, column.values);
    nulls.put(id, column.nulls);
    if (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
      nans.put(id, column.nans);
    }
    // Spark sorts NaN above all numbers, and readers disagree on the order of UUIDs. Either would
    // make it pass over rows that match.
    if (column.least == null
        || column.greatest == null
        || column.nans > 0
        || type.typeId() == Type.TypeID.UUID
        || mode.equals(MetricsModes.Counts.get())) {
      return;
    }
    int length =
        mode instanceof MetricsModes.Truncate truncate ? truncate.length() : Integer.MAX_VALUE;
    Object least = bound(type, column.least, length, false);
    if (least != null) {
      lower.put(id, Conversions.toByteBuffer(type, least));
    }
    Object greatest = bound(type, column.greatest, length, true);
    if (greatest != null) {
      upper.put(id, Conversions.toByteBuffer(type, greatest));
    }
  }

  /**
   * Null if no value of that length is above the greatest. So it is for a float's zero, whose sign
   * Parquet does not keep, since Spark answers min and max from the bounds.
   */
  private static @Nullable Object bound(Type type, Object stored, int length, boolean above) {
    return switch (type.typeId()) {
      case STRING -> {
        String text = new String((byte[]) stored, UTF_8);
        yield above
            ? UnicodeUtil.truncateStringMax(text, length)
            : UnicodeUtil.truncateStringMin(text, length);
      }
      case BINARY, FIXED -> {
        ByteBuffer bytes = ByteBuffer.wrap((byte[]) stored);
        yield above
            ? BinaryUtil.truncateBinaryMax(bytes, length)
            : BinaryUtil.truncateBinaryMin(bytes, length);
      }
      case DECIMAL ->
          new BigDecimal(
              stored instanceof Number digits
                  ? BigInteger.valueOf(digits.longValue())
                  : new BigInteger((byte[]) stored),
              ((Types.DecimalType) type).scale());
      case FLOAT, DOUBLE -> ((Number) stored).doubleValue() == 0 ? null : stored;
      default -> stored;
    };
  }
}
