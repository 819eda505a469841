package dev.annoop.runtime.internal.parquet.page;

import dev.annoop.runtime.internal.spi.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.hadoop.io.WritableComparator;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Finds the least and the greatest value of a page, by which readers skip it. */
final class PageStatistics {
  private PageStatistics() {}

  /** The values are in their plain encoding, except that a boolean takes a byte. */
  static Statistics<?> of(PrimitiveType type, Bytes plain) {
    Statistics<?> statistics = Statistics.createStats(type);
    ByteBuffer in = ByteBuffer.wrap(plain.array, 0, plain.length).order(ByteOrder.LITTLE_ENDIAN);
    if (hasOtherOrder(type)) {
      ofEach(type, in, statistics);
      return statistics;
    }
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN:
        while (in.hasRemaining()) {
          statistics.updateStats(in.get() == 1);
        }
        break;
      case FLOAT:
        while (in.hasRemaining()) {
          statistics.updateStats(in.getFloat());
        }
        break;
      case DOUBLE:
        while (in.hasRemaining()) {
          statistics.updateStats(in.getDouble());
        }
        break;
      case INT32:
      case INT64:
        ofWholeNumbers(in, type.getPrimitiveTypeName() == PrimitiveTypeName.INT32, statistics);
        break;
      default:
        ofBytes(
            plain,
            type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY ? 0 : type.getTypeLength(),
            statistics);
    }
    return statistics;
  }

  /** Whether it is a type of another writer's, whose order only the library knows. */
  private static boolean hasOtherOrder(PrimitiveType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    boolean decimal = logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
    switch (type.getPrimitiveTypeName()) {
      case INT96:
        return true;
      case BINARY:
        return decimal;
      case FIXED_LEN_BYTE_ARRAY:
        return !decimal;
      default:
        return logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation
            && !((LogicalTypeAnnotation.IntLogicalTypeAnnotation) logical).isSigned();
    }
  }

  private static void ofEach(PrimitiveType type, ByteBuffer in, Statistics<?> statistics) {
    PrimitiveTypeName physical = type.getPrimitiveTypeName();
    while (in.hasRemaining()) {
      if (physical == PrimitiveTypeName.INT32) {
        statistics.updateStats(in.getInt());
      } else if (physical == PrimitiveTypeName.INT64) {
        statistics.updateStats(in.getLong());
      } else {
        int fixed =
            physical == PrimitiveTypeName.INT96 ? Long.BYTES + Integer.BYTES : type.getTypeLength();
        byte[] value = new byte[physical == PrimitiveTypeName.BINARY ? in.getInt() : fixed];
        in.get(value);
        statistics.updateStats(Binary.fromConstantByteArray(value));
      }
    }
  }

  private static void ofWholeNumbers(ByteBuffer in, boolean narrow, Statistics<?> statistics) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    while (in.hasRemaining()) {
      long value = narrow ? in.getInt() : in.getLong();
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    if (least <= greatest && narrow) {
      statistics.updateStats((int) least);
      statistics.updateStats((int) greatest);
    } else if (least <= greatest) {
      statistics.updateStats(least);
      statistics.updateStats(greatest);
    }
  }

  /** Values of a fixed length are decimals, which have a sign. Others compare as unsigned. */
  private static void ofBytes(Bytes plain, int fixedLength, Statistics<?> statistics) {
    Extreme least = new Extreme(plain, -1);
    Extreme greatest = new Extreme(plain, 1);
    for (int at = 0, length; at < plain.length; at += length) {
      length = fixedLength > 0 ? fixedLength : Integer.reverseBytes(plain.intAt(at));
      at += fixedLength > 0 ? 0 : Integer.BYTES;
      long prefix =
          (length == 0 ? 0 : plain.wordAt(at, at + length))
              ^ (fixedLength > 0 ? 0 : Long.MIN_VALUE);
      least.offer(prefix, at, length);
      greatest.offer(prefix, at, length);
    }
    least.addTo(statistics);
    greatest.addTo(statistics);
  }

  /**
   * The value that has gone furthest in one direction. Its first eight bytes settle most
   * comparisons.
   */
  private static final class Extreme {
    private final Bytes plain;
    private final int direction;
    private long prefix;
    private int start;
    private int length = -1;

    Extreme(Bytes plain, int direction) {
      this.plain = plain;
      this.direction = direction;
    }

    void offer(long itsPrefix, int itsStart, int itsLength) {
      int order = length < 0 ? direction : Long.compare(itsPrefix, prefix);
      if (order == 0) {
        order =
            WritableComparator.compareBytes(
                plain.array, itsStart, itsLength, plain.array, start, length);
      }
      if (Integer.signum(order) == direction) {
        prefix = itsPrefix;
        start = itsStart;
        length = itsLength;
      }
    }

    void addTo(Statistics<?> statistics) {
      if (length >= 0) {
        statistics.updateStats(
            Binary.fromConstantByteArray(Arrays.copyOfRange(plain.array, start, start + length)));
      }
    }
  }
}
