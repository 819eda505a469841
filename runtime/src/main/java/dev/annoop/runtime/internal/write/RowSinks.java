package dev.annoop.runtime.internal.write;

import static java.util.stream.Collectors.toList;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.spec.RowSpec;
import dev.annoop.runtime.internal.table.BinaryRows;
import dev.annoop.runtime.internal.table.JsonSink;
import dev.annoop.runtime.internal.table.RowSink;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Opens a file of rows in any format. */
public final class RowSinks {
  private RowSinks() {}

  /** The codec, a class name or "" for none, is for the formats that compress their own blocks. */
  public static RowSink open(
      OutputStream out,
      RowSpec spec,
      Shape row,
      boolean spreadsheet,
      @Nullable String codec,
      Heap heap)
      throws IOException {
    if (spec.module != null) {
      return BinaryRows.of(spec.module)
          .write(out, row, codec == null ? null : BinaryRows.codecName(codec), heap);
    }
    if (spec.format == RowFormat.JSON) {
      return new JsonSink(out, row);
    }
    if (spec.dialect != null || spec.nulls != null) {
      return new DialectSink(out, spec, row, spreadsheet);
    }
    OutputSpec.Builder text = new OutputSpec.Builder();
    text.delimiter = spec.cellDelimiter();
    text.spreadsheet = spreadsheet;
    DelimitedRows rows =
        new DelimitedRows(
            out,
            text.build(),
            spec.header
                ? row.columns.stream().map(column -> column.name).collect(toList())
                : Collections.emptyList());
    return new RowSink() {
      @Override
      public void write(Object value) throws IOException {
        rows.startRow();
        rows.addRow(row, value);
        rows.endRow();
      }

      @Override
      public void close() throws IOException {
        rows.close();
      }
    };
  }
}
