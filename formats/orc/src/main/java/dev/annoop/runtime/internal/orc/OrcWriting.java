package dev.annoop.runtime.internal.orc;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.BlockWriting;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;

/** Starts ORC files whose instants have the type that the job's table has. */
final class OrcWriting extends BlockWriting {
  /** The {@link InstantType} of the table that a job appends to. */
  private static final String INSTANTS_KEY = "annoop.orc.instants";

  private final Configuration job;

  OrcWriting(Configuration job) {
    super("ORC", "snappy", "zstd", "gzip", "lz4");
    this.job = job;
  }

  @Override
  public void storeLike(Piece file, PieceBytes bytes) throws IOException {
    InstantType.in(OrcFiles.open(StoredFile.open(file, bytes, Heap.ofThisProcess())))
        .ifPresent(instants -> job.setEnum(INSTANTS_KEY, instants));
  }

  @Override
  protected RowWriter writer(OutputStream out, DataType row, String codec, Heap heap)
      throws IOException {
    InstantType instants = job.getEnum(INSTANTS_KEY, InstantType.MARKED);
    return new OrcRowWriter(
        out, row, instants, codec.replace("gzip", "zlib").toUpperCase(Locale.ROOT), heap);
  }
}
