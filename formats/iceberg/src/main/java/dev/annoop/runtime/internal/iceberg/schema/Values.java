package dev.annoop.runtime.internal.iceberg.schema;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Converts scalars between the form that rows have and the library's, in which a time is a number.
 */
public final class Values {

  private Values() {}

  /** The library's value as one that a field's converter takes. */
  public static @Nullable Object forRow(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    boolean instant = Columns.classOf(type) == Instant.class;
    return switch (type.typeId()) {
      case DATE -> LocalDate.ofEpochDay((Integer) value);
      case TIME -> DateTimeUtil.timeFromMicros((Long) value);
      case TIMESTAMP -> time(DateTimeUtil.timestampFromMicros((Long) value), instant);
      case TIMESTAMP_NANO -> time(DateTimeUtil.timestampFromNanos((Long) value), instant);
      case STRING -> value.toString();
      case FIXED, BINARY ->
          value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : value;
      default -> value;
    };
  }

  private static Object time(LocalDateTime utc, boolean instant) {
    return instant ? utc.toInstant(ZoneOffset.UTC) : utc;
  }

  /** Turns the values of one field into the library's for its column. */
  public static final class ForTable {

    private final DataType field;
    private final DataType column;

    public ForTable(DataType field, Type column) {
      this.field = field;
      this.column = Columns.scalarOf(column);
    }

    public Object of(Object value) throws IOException {
      return switch (column.kind) {
        case STRING -> field.text(value);
        case DATE -> Math.toIntExact(column.ticks(value));
        case TIME, DATE_TIME, INSTANT -> column.ticks(value);
        case DECIMAL -> new BigDecimal(column.unscaled(value), column.column.scale());
        case BYTES -> ByteBuffer.wrap(((byte[]) value).clone());
        default -> requireNonNull(Converter.convert(column, value));
      };
    }
  }
}
