package dev.annoop.runtime.internal.orc;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.Fit;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.Splitting;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.jspecify.annotations.Nullable;

/**
 * Rows in ORC files. This class names none of the library's, so that a Java that is too old for
 * those can still find the other formats.
 */
public final class OrcRows extends Configured implements FileFormat {
  /** The {@link InstantType} of the table that a job appends to. */
  private static final String INSTANTS_KEY = "annoop.orc.instants";

  @Override
  public RowFormat name() {
    return RowFormat.ORC;
  }

  /** A chunk has the stripes whose middle it holds. */
  @Override
  public Splitting splitting() {
    return Splitting.BY_ROWS;
  }

  @Override
  public Opener opener(RowSpec spec, RowBuilder rows, PieceBytes bytes, Heap heap) {
    return StoredFile.opener(bytes, heap, new Stripes(rows));
  }

  @Override
  public List<RowField> columns(RowSpec spec, Piece file, PieceBytes bytes) throws IOException {
    return OrcColumns.in(StoredFile.open(file, bytes, Heap.ofThisProcess()));
  }

  @Override
  public Fit fit(Piece file, PieceBytes bytes, RowSpec spec, DataType row) throws IOException {
    return OrcColumns.fit(StoredFile.open(file, bytes, Heap.ofThisProcess()), row);
  }

  @Override
  public void storeLike(Piece file, PieceBytes bytes, Configuration job) throws IOException {
    OrcColumns.instantsIn(StoredFile.open(file, bytes, Heap.ofThisProcess()))
        .ifPresent(instants -> job.setEnum(INSTANTS_KEY, instants));
  }

  @Override
  public @Nullable Mergeable mergeable(StoredFile file) throws IOException {
    return OrcMerge.of(file);
  }

  @Override
  public void checkCodec(String name) throws Refusal {
    codec(name);
  }

  private static String codec(String name) throws Refusal {
    switch (name) {
      case "none":
      case "snappy":
      case "lz4":
        return name.toUpperCase(Locale.ROOT);
      case "zstandard":
        return "ZSTD";
      case "gzip":
      case "default":
      case "deflate":
        return "ZLIB";
      default:
        throw new Refusal("ORC has no codec " + name + ". Use snappy, zstd, gzip, lz4 or none.");
    }
  }

  @Override
  public RowWriter writer(
      OutputStream out, RowSpec spec, DataType row, @Nullable String codec, Heap heap)
      throws IOException {
    InstantType instants = getConf().getEnum(INSTANTS_KEY, InstantType.MARKED);
    return new OrcSink(out, row, instants, codec(codec == null ? "snappy" : codec), heap);
  }
}
