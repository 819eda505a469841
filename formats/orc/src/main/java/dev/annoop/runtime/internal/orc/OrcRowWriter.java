package dev.annoop.runtime.internal.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.rows.FieldWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.orc.CompressionKind;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.Decimal64ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Writes rows into the library's batches. */
final class OrcRowWriter implements RowWriter {
  /** A batch ends early once it holds about this much. */
  private final long batchBytes;

  private final DataType row;
  private final Writer writer;
  private final VectorizedRowBatch batch;
  private final FieldWriter[] columns;

  /** The place in its vector of the value that is being written. */
  private int at;

  private long bytes;

  OrcRowWriter(OutputStream out, DataType row, InstantType instants, String codec, Heap heap)
      throws IOException {
    TypeDescription schema = OrcTypes.of(row, instants);
    batchBytes = OrcFiles.batchBytes(heap);
    this.row = row;
    writer =
        OrcFiles.create(
            out,
            heap,
            options ->
                options
                    .setSchema(schema)
                    .compress(CompressionKind.valueOf(codec))
                    .useUTCTimestamp(true)
                    .setProlepticGregorian(true));
    batch = schema.createRowBatchV2();
    columns = bind(row, batch.cols);
  }

  private FieldWriter[] bind(DataType type, ColumnVector[] vectors) {
    return type.bind(field -> new Column(field.type, vectors[type.fields.indexOf(field)]));
  }

  @Override
  public void write(Object value) throws IOException {
    at = batch.size;
    row.write(value, columns);
    if (++batch.size == batch.getMaxSize() || bytes > batchBytes) {
      flush();
    }
  }

  private void flush() throws IOException {
    writer.addRowBatch(batch);
    batch.reset();
    bytes = 0;
  }

  @Override
  public void close() throws IOException {
    try (Writer closing = writer) {
      closing.addRowBatch(batch);
    }
  }

  /** A map's values come before its keys, so that they stand where a list's elements do. */
  private FieldWriter[] children(DataType type, ColumnVector vector) {
    switch (type.kind) {
      case ROW:
        return bind(type, ((StructColumnVector) vector).fields);
      case LIST:
        return new FieldWriter[] {new Column(type.element(), ((ListColumnVector) vector).child)};
      case MAP:
        MapColumnVector map = (MapColumnVector) vector;
        return new FieldWriter[] {
          new Column(type.element(), map.values), new Column(DataType.mapKey(), map.keys)
        };
      default:
        return new FieldWriter[0];
    }
  }

  private final class Column extends FieldWriter {
    private final DataType type;
    private final ColumnVector vector;
    private final FieldWriter[] inner;

    Column(DataType type, ColumnVector vector) {
      this.type = type;
      this.vector = vector;
      inner = children(type, vector);
      if (vector instanceof DateColumnVector) {
        ((DateColumnVector) vector).setUsingProlepticCalendar(true);
      } else if (vector instanceof TimestampColumnVector) {
        ((TimestampColumnVector) vector).setUsingProlepticCalendar(true).setIsUTC(true);
      }
    }

    @Override
    public void writeLong(long value) {
      ((LongColumnVector) vector).vector[at] = value;
    }

    @Override
    public void writeDouble(double value) {
      ((DoubleColumnVector) vector).vector[at] = value;
    }

    @Override
    public void writeUtf8(byte[] text, int from, int length) {
      writeBytes(Arrays.copyOfRange(text, from, from + length));
    }

    private void writeBytes(byte[] stored) {
      ((BytesColumnVector) vector).setRef(at, stored, 0, stored.length);
      bytes += stored.length;
    }

    @Override
    public void write(@Nullable Object value) throws IOException {
      if (value == null) {
        vector.noNulls = false;
        vector.isNull[at] = true;
      } else if (vector instanceof BytesColumnVector) {
        writeBytes(
            type.kind == Kind.BYTES ? ((byte[]) value).clone() : type.text(value).getBytes(UTF_8));
      } else if (vector instanceof Decimal64ColumnVector) {
        writeLong(type.unscaledLong(value));
      } else {
        writeOther(value);
      }
    }

    private void writeOther(Object value) throws IOException {
      switch (type.kind) {
        case BOOLEAN:
          writeLong((Boolean) value ? 1 : 0);
          break;
        case FLOAT:
        case DOUBLE:
          writeDouble(((Number) value).doubleValue());
          break;
        case DECIMAL:
          ((DecimalColumnVector) vector)
              .set(at, HiveDecimal.create(type.unscaled(value), type.column.scale()));
          break;
        case DATE:
          writeLong(type.ticks(value));
          break;
        case DATE_TIME:
          writeTime(((LocalDateTime) value).toInstant(ZoneOffset.UTC), value);
          break;
        case INSTANT:
          writeTime((Instant) value, value);
          break;
        case ROW:
          type.write(value, inner);
          break;
        case LIST:
          writeEntries((List<?>) value);
          break;
        case MAP:
          writeEntries(((Map<?, ?>) value).entrySet());
          break;
        default:
          writeLong(((Number) value).longValue());
      }
    }

    private void writeTime(Instant time, Object value) {
      // The format rounds seconds towards 1970, and so loses the sign of this one.
      if (time.getEpochSecond() == -1 && time.getNano() >= 1_000_000) {
        throw new IllegalArgumentException(
            "ORC cannot hold " + value + ", nor any fraction of the last second before 1970.");
      }
      if (Math.abs(time.getEpochSecond()) > Long.MAX_VALUE / 2000) {
        throw new IllegalArgumentException(value + " is too far from 1970 for the file to hold.");
      }
      ((TimestampColumnVector) vector).time[at] = time.toEpochMilli();
      ((TimestampColumnVector) vector).nanos[at] = time.getNano();
    }

    private void writeEntries(Collection<?> entries) throws IOException {
      MultiValuedColumnVector many = (MultiValuedColumnVector) vector;
      int own = at;
      at = many.childCount;
      many.offsets[own] = at;
      many.lengths[own] = entries.size();
      many.childCount += entries.size();
      bytes += (long) Long.BYTES * entries.size();
      for (FieldWriter child : inner) {
        ColumnVector values = ((Column) child).vector;
        if (values.isNull.length < many.childCount) {
          values.ensureSize(many.childCount + many.childCount / 2, true);
        }
      }
      for (Object entry : entries) {
        if (type.kind == Kind.MAP) {
          inner[1].write(DataType.keyText(((Map.Entry<?, ?>) entry).getKey()));
        }
        inner[0].write(type.kind == Kind.MAP ? ((Map.Entry<?, ?>) entry).getValue() : entry);
        at++;
      }
      at = own;
    }
  }
}
