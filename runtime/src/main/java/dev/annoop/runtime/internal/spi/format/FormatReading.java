package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How a format cuts its files, and reads their rows. */
public interface FormatReading {
  /** Opens the pieces of one task, one after another. */
  interface Opener {
    /** Returns null for an empty file. */
    @Nullable RowReader open(Piece piece) throws IOException;
  }

  Splitting splitting();

  Opener opener(RowSpec spec, RowBuilder rows, PieceBytes bytes, Heap heap) throws IOException;
}
