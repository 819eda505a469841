package dev.annoop.runtime.internal.format;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.input.InputSpec;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.input.bytes.PieceBytes;
import dev.annoop.runtime.internal.input.skip.Skips;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.RowReader;
import dev.annoop.runtime.internal.spi.format.RowWriter;
import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.read.RowFilter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Rows, in any of their formats. */
public final class RowSource extends Source {
  private static final long serialVersionUID = 1L;

  public final RowSpec spec;
  public final String charset;

  /** {@code Integer.MAX_VALUE} unless the user has stated one. */
  public final int maxLineLength;

  private final int granularity;

  /** The conditions of {@code --where}, as they are typed. */
  private final List<String> where = new ArrayList<>();

  private transient @Nullable RowFilter onClient;
  private transient @Nullable DataType schema;

  public RowSource(RowSpec spec, String charset, Configuration conf) throws Refusal {
    this.spec = spec;
    this.charset = charset;
    this.maxLineLength = conf.getInt(HadoopKeys.MAX_LINE, Integer.MAX_VALUE);
    int formats = FileFormat.of(spec.format, conf).granularity();
    this.granularity =
        spec.isBinary() || TextEncoding.of(charset).isUtf8() ? formats : Piece.UNSPLITTABLE;
  }

  /** Reads into a schema that has no class. Such a source stays in this process. */
  public RowSource into(DataType row) {
    schema = row;
    return this;
  }

  /** Adds a condition of {@code --where}. Returns false if the row has no such field. */
  public boolean addCondition(String condition) throws Refusal {
    DataType row = DataType.ofRow(spec.type);
    if (!Condition.appliesTo(condition, row)) {
      return false;
    }
    where.add(condition);
    onClient = new RowFilter(where, row);
    return true;
  }

  @Override
  public boolean mayHold(String partitionPath) throws IOException {
    return onClient == null
        || onClient.mayHold(
            PartitionFolders.valuesIn(partitionPath, DataType.ofRow(spec.type)),
            !partitionPath.endsWith("/"));
  }

  /** Gives the rows of whole files, outside any job. */
  public void readAll(List<Piece> files, Heap heap, Configuration conf, RowWriter rows)
      throws IOException {
    InputSpec input = new InputSpec().readFrom(this);
    // A copy, since the reader notes its file there.
    try (SplitReader reader =
        new SplitReader(input, heap, Classes.copy(conf), files, Skips.none(input))) {
      while (reader.nextPiece()) {
        while (reader.nextKeyValue()) {
          rows.write(reader.getCurrentValue());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  @Override
  public boolean givesPlainTypes() {
    return true;
  }

  @Override
  protected int granularity() {
    return granularity;
  }

  @Override
  public PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) throws IOException {
    // The sampler has its own copy of the user's classes.
    RowBuilder rows =
        new RowBuilder(
            schema != null ? schema : DataType.ofRow(Classes.named(spec.type.getName(), conf)));
    RowFilter filter = new RowFilter(where, rows.row);
    return new Reader(
        rows, filter, FileFormat.of(spec.format, conf).opener(this, rows, bytes, heap));
  }

  private static final class Reader implements PieceReader {
    private final RowBuilder rows;
    private final RowFilter filter;
    private final FileFormat.Opener opener;

    private @Nullable RowReader file;
    private @Nullable Object value;

    Reader(RowBuilder rows, RowFilter filter, FileFormat.Opener opener) {
      this.filter = filter;
      this.rows = rows;
      this.opener = opener;
    }

    @Override
    public void open(Piece piece, InputSplit split, @Nullable TaskAttemptContext task)
        throws IOException {
      Map<Integer, @Nullable Object> folderValues =
          PartitionFolders.valuesIn(piece.partitionPath(), rows.row);
      rows.startFile(folderValues);
      rows.filter = piece.countsRecords() ? null : filter;
      file = filter.startFile(folderValues) ? opener.open(piece) : null;
    }

    @Override
    public boolean next() throws IOException {
      Object row = file == null ? null : file.next();

      value = row == null ? value : row;
      return row != null;
    }

    @Override
    public boolean isWanted() {
      return filter.matches(requireNonNull(value));
    }

    @Override
    public Object key() {
      return NullWritable.get();
    }

    @Override
    public Object value() {
      return value == null ? NullWritable.get() : value;
    }

    @Override
    public String position() {
      return file == null ? "" : file.position();
    }

    @Override
    public long ignoredLines() {
      return file == null ? 0 : file.ignoredLines();
    }

    @Override
    public IOException withPosition(MalformedRecord fault) throws IOException {
      return new IOException(
          requireNonNull(file).exactPosition()
              + (fault.hasColumn() ? ", " : ": ")
              + fault.getMessage());
    }

    @Override
    public void closePiece() throws IOException {
      RowReader open = file;
      file = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
