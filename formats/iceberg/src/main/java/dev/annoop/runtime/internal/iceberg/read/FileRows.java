package dev.annoop.runtime.internal.iceberg.read;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.iceberg.schema.Binding;
import dev.annoop.runtime.internal.iceberg.schema.Values;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FormatReading;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.NumberedRows;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Opens a table's files, in any format, for the rows of one builder. */
final class FileRows {

  private final RowBuilder rows;
  private final PieceBytes bytes;
  private final Heap heap;
  private final Configuration conf;
  private final Map<RowFormat, FormatReading.Opener> openers = new EnumMap<>(RowFormat.class);

  FileRows(RowBuilder rows, PieceBytes bytes, Heap heap, Configuration conf) {
    this.rows = rows;
    this.bytes = bytes;
    this.heap = heap;
    this.conf = conf;
  }

  /** Null for a file with no rows. */
  @Nullable NumberedRows open(Piece piece, RowFormat format) throws IOException {
    FormatReading.Opener opener = openers.get(format);
    if (opener == null) {
      opener =
          Services.get()
              .format(format, conf)
              .reading()
              .opener(new RowSpec(format, rows.row.javaClass), rows, bytes, heap);
      openers.put(format, opener);
    }
    return (NumberedRows) opener.open(piece);
  }

  /** By the field's index, what the partition of a data file gives all of its rows. */
  static Map<Integer, @Nullable Object> constantsOf(FileTask file, DataType row, Binding binding) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    for (int field = 0; field < row.fields.size() && !file.constants.isEmpty(); field++) {
      Types.NestedField column = binding.columnOf(row, field);
      if (column != null && file.constants.containsKey(column.fieldId())) {
        byte[] stored = file.constants.get(column.fieldId());
        values.put(
            field,
            stored == null
                ? null
                : Values.forRow(
                    column.type(),
                    Conversions.fromByteBuffer(column.type(), ByteBuffer.wrap(stored))));
      }
    }
    return values;
  }
}
