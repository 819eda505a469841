package dev.annoop.runtime.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.csv.CsvColumns;
import dev.annoop.runtime.internal.format.csv.CsvReader;
import dev.annoop.runtime.internal.format.csv.DelimitedRows;
import dev.annoop.runtime.internal.format.json.JsonReader;
import dev.annoop.runtime.internal.format.json.JsonWriter;
import dev.annoop.runtime.internal.format.text.TextFile;
import dev.annoop.runtime.internal.input.text.LineScanner;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.format.FormatReading;
import dev.annoop.runtime.internal.spi.format.FormatSchemas;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.format.SchemaConflicts;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.Splitting;
import dev.annoop.runtime.rows.RowCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** CSV, TSV and JSON. */
final class TextFormat implements FileFormat, FormatReading, FormatWriting, FormatSchemas {
  private final RowFormat name;

  TextFormat(RowFormat name) {
    this.name = name;
  }

  @Override
  public RowFormat name() {
    return name;
  }

  @Override
  public FormatReading reading() {
    return this;
  }

  @Override
  public FormatWriting writing(Configuration job) {
    return this;
  }

  @Override
  public FormatSchemas schemas() {
    return this;
  }

  @Override
  public Splitting splitting() {
    return Splitting.within(1);
  }

  @Override
  public Opener opener(RowSpec spec, RowBuilder rows, PieceBytes bytes, Heap heap)
      throws IOException {
    TextFile file = new TextFile(spec, bytes);
    return name == RowFormat.JSON
        ? new JsonReader(rows, file, heap)::open
        : new CsvReader(spec, rows, file)::open;
  }

  @Override
  public FileSchema read(RowSpec spec, Piece file, PieceBytes bytes) throws IOException {
    return name == RowFormat.JSON
        ? FileSchema.ofText(
            Collections.singletonList(RowCodec.field("rest", String.class).rest(true)), "")
        : CsvColumns.schemaOf(new TextFile(spec, bytes).fromStart(file), spec);
  }

  @Override
  public SchemaConflicts conflicts(RowSpec spec, DataType row, Piece file, PieceBytes bytes)
      throws IOException {
    LineScanner lines = new LineScanner(new byte[0], Integer.MAX_VALUE, Heap.ofThisProcess());
    lines.reset(bytes.open(file), 0);
    String first =
        lines.next()
            ? new String(lines.buffer, lines.start, lines.length, UTF_8).replace("\uFEFF", "")
            : "";
    if (name == RowFormat.JSON) {
      return new SchemaConflicts(JsonWriter.typesIn(first), JsonWriter.typesOf(row));
    }
    // Spark and Hive take such files' columns by position.
    String header =
        row.fields.stream().map(field -> field.name).collect(joining(spec.cellDelimiter()));
    boolean same = first.replace("\"", "").equalsIgnoreCase(header.replace("\"", ""));
    if (first.isEmpty() || same == spec.header) {
      return new SchemaConflicts(null);
    }
    return new SchemaConflicts(
        "the first line is "
            + Escapes.show(first)
            + ", and this job writes "
            + (spec.header ? "the header " + Escapes.show(header) : "no header"));
  }

  @Override
  public RowWriter writer(
      OutputStream out, RowSpec spec, DataType row, @Nullable String codec, Heap heap)
      throws IOException {
    return name == RowFormat.JSON ? new JsonWriter(out, row) : DelimitedRows.writer(out, spec, row);
  }
}
