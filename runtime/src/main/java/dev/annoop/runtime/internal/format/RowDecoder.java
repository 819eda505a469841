package dev.annoop.runtime.internal.format;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.source.Decoder;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FormatReading;
import dev.annoop.runtime.internal.spi.read.RowFilter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.internal.spi.source.RowRecords;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Rows, in any of their formats. */
public final class RowDecoder extends Decoder {
  private static final long serialVersionUID = 1L;

  private final Query query;
  private final Splitting splitting;

  /** Null without conditions, and in tasks. */
  private final transient @Nullable RowFilter onClient;

  public RowDecoder(Query query, Configuration conf) throws Refusal {
    RowSpec spec = query.spec;
    Splitting formats = Formats.of(spec.format, conf).reading().splitting();
    this.query = query;
    this.splitting =
        spec.isBinary() || TextEncoding.of(spec.charset).isUtf8() ? formats : Splitting.NONE;
    this.onClient = query.hasConditions() ? query.filter(DataType.ofRow(spec.type)) : null;
  }

  /** Adds the charset of text, and the limit on a line that the settings give. */
  public static RowSpec inCharset(RowSpec spec, String charset, Configuration conf) {
    return spec.withText(charset, conf.getInt(HadoopKeys.MAX_LINE, Integer.MAX_VALUE));
  }

  /** Gives the rows of whole files, outside any job. */
  public static void readAll(
      RowSpec spec,
      String charset,
      List<Piece> files,
      Heap heap,
      Configuration conf,
      RowWriter rows)
      throws IOException {
    Query all = new Query(inCharset(spec, charset, conf), Collections.emptyList());
    try (SplitReader reader =
        SplitReader.outsideJob(new RowDecoder(all, conf), SkipLimit.NONE, heap, conf, files)) {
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
  protected boolean mayHold(String partitionPath) throws IOException {
    return onClient == null
        || onClient.mayHold(
            PartitionFolders.valuesIn(partitionPath, DataType.ofRow(query.spec.type)),
            !partitionPath.endsWith("/"));
  }

  @Override
  protected boolean canLeaveOutRecords() {
    return true;
  }

  @Override
  protected boolean hasHeaders() {
    return query.spec.header && RowRules.isDelimited(query.spec.format);
  }

  @Override
  protected Splitting splitting() {
    return splitting;
  }

  @Override
  protected PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) throws IOException {
    return new RowRecords(query, conf) {
      private final FormatReading.Opener files =
          Formats.of(query.spec.format, conf).reading().opener(query.spec, rows, bytes, heap);

      @Override
      protected @Nullable RowReader rowsOf(Piece piece) throws IOException {
        return files.open(piece);
      }

      @Override
      protected Map<Integer, @Nullable Object> constantsOf(Piece piece) throws IOException {
        return PartitionFolders.valuesIn(FileFacts.partitionPath(piece), rows.row);
      }

      @Override
      protected boolean countsRows(Piece piece) {
        return FileFacts.of(piece).recordGaps().length > 0;
      }
    };
  }
}
