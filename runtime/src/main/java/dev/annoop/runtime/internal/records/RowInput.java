package dev.annoop.runtime.internal.records;

import static java.util.Objects.requireNonNull;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.bytes.Codec;
import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.bytes.PieceBytes;
import dev.annoop.runtime.internal.fault.UnfitRecord;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.listing.ListedFile;
import dev.annoop.runtime.internal.row.Fit;
import dev.annoop.runtime.internal.row.PartitionFolders;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.RowSpec;
import dev.annoop.runtime.internal.table.BinaryRows;
import dev.annoop.runtime.internal.table.CsvRows;
import dev.annoop.runtime.internal.table.JsonRows;
import dev.annoop.runtime.internal.table.RowSource;
import dev.annoop.runtime.internal.table.StoredFile;
import dev.annoop.runtime.internal.table.TextFile;
import dev.annoop.runtime.internal.text.TextEncoding;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Rows, in any of their formats. */
final class RowInput extends InputKind {
  private final InputSpec input;
  private final RowSpec spec;
  private final Heap heap;
  private final Shape row;
  private final @Nullable BinaryRows binary;
  private final boolean utf8;

  RowInput(InputSpec input, RowSpec spec, Heap heap, Configuration conf) throws IOException {
    this.input = input;
    this.spec = spec;
    this.heap = heap;
    // The sampler has its own copy of the user's classes.
    row = Shape.ofRow(Classes.named(spec.type.getName(), conf));
    binary = spec.module == null ? null : BinaryRows.of(spec.module);
    utf8 = TextEncoding.of(input.charset).isUtf8();
  }

  @Override
  public int grain(ListedFile file, @Nullable Codec codec, JobContext job) {
    return codec != null
        ? Piece.UNSPLITTABLE
        : binary != null ? binary.grain() : utf8 ? 1 : Piece.UNSPLITTABLE;
  }

  @Override
  PieceReader reader(PieceBytes bytes) {
    return new Reader(bytes);
  }

  private Opener opener(Shape stored, PieceBytes bytes) throws IOException {
    if (binary != null) {
      BinaryRows format = binary;
      return piece -> {
        StoredFile file = StoredFile.open(piece, bytes, heap);
        return file.length == 0 ? null : format.read(file, stored);
      };
    }
    TextFile file = new TextFile(input, bytes);
    return spec.format == RowFormat.JSON
        ? new JsonRows(stored, file, heap)::open
        : new CsvRows(spec, stored, file)::open;
  }

  private interface Opener {
    /** Null for an empty file. */
    @Nullable RowSource open(Piece piece) throws IOException;
  }

  private final class Reader implements PieceReader {
    private final PieceBytes bytes;

    /** The fields that the current file's folders give, and how files in such folders are read. */
    private Map<Integer, @Nullable Object> fromPath = Collections.emptyMap();

    private Shape stored = row;
    private @Nullable Opener opener;
    private @Nullable RowSource source;
    private Object value = NullWritable.get();

    Reader(PieceBytes bytes) {
      this.bytes = bytes;
    }

    @Override
    public void open(Piece piece, InputSplit split, @Nullable TaskAttemptContext task)
        throws IOException {
      Map<Integer, @Nullable Object> values = PartitionFolders.valuesIn(piece.partitionPath(), row);
      if (opener == null || !values.keySet().equals(fromPath.keySet())) {
        // Without a header, nothing could show that a file has such a column too.
        stored = spec.header ? row.mayLack(values.keySet()) : row.without(values.keySet());
        opener = opener(stored, bytes);
      }
      fromPath = values;
      source = opener.open(piece);
    }

    /** A column in the file wins over its folder's. */
    private @Nullable Object[] withFolders(@Nullable Object[] raw) {
      @Nullable Object[] all = new Object[row.columns.size()];
      fromPath.forEach((field, text) -> all[field] = text);
      for (int i = 0; i < raw.length; i++) {
        if (raw[i] != null || !requireNonNull(source).lacks(i)) {
          all[stored.placeOf(i)] = raw[i];
        }
      }
      return all;
    }

    @Override
    public boolean next() throws IOException {
      @Nullable Object[] raw = source == null ? null : source.next();
      if (raw != null) {
        value = Fit.row(row, fromPath.isEmpty() ? raw : withFolders(raw));
      }
      return raw != null;
    }

    @Override
    public Object key() {
      return NullWritable.get();
    }

    @Override
    public Object value() {
      return value;
    }

    @Override
    public String position() {
      return source == null ? "" : source.position();
    }

    @Override
    public long passedOver() {
      return source == null ? 0 : source.passedOver();
    }

    @Override
    public IOException placed(UnfitRecord fault) throws IOException {
      return new IOException(
          requireNonNull(source).exactPosition()
              + (fault.hasColumn() ? ", " : ": ")
              + fault.getMessage());
    }

    @Override
    public void closePiece() throws IOException {
      RowSource open = source;
      source = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
