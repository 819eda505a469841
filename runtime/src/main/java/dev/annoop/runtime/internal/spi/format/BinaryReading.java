package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The reading of a format that seeks in its files. */
public final class BinaryReading implements FormatReading {
  /** Reads the files of one task, one after another. It is given none that is empty. */
  public interface TaskReader {
    /** May return null for a file with no rows. */
    @Nullable RowReader read(StoredFile file) throws IOException;
  }

  private final Splitting splitting;
  private final Function<RowBuilder, TaskReader> forTask;

  public BinaryReading(Splitting splitting, Function<RowBuilder, TaskReader> forTask) {
    this.splitting = splitting;
    this.forTask = forTask;
  }

  @Override
  public Splitting splitting() {
    return splitting;
  }

  @Override
  public Opener opener(RowSpec spec, RowBuilder rows, PieceBytes bytes, Heap heap) {
    TaskReader reader = forTask.apply(rows);
    return piece -> {
      StoredFile file = StoredFile.open(piece, bytes, heap);
      return file.length == 0 ? null : reader.read(file);
    };
  }
}
