package dev.annoop.runtime.internal.orc;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.BinarySchemas;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.format.FormatMerging;
import dev.annoop.runtime.internal.spi.format.FormatReading;
import dev.annoop.runtime.internal.spi.format.FormatSchemas;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/**
 * Rows in ORC files. This class names none of the library's, so that a Java that is too old for
 * those can still find the other formats.
 */
public final class OrcRows implements FileFormat {
  @Override
  public RowFormat name() {
    return RowFormat.ORC;
  }

  @Override
  public FormatReading reading() {
    return new FormatReading() {
      /** A stripe belongs to the split that holds its midpoint. */
      @Override
      public Splitting splitting() {
        return Splitting.BY_ROWS;
      }

      @Override
      public Opener opener(RowSpec spec, RowBuilder rows, PieceBytes bytes, Heap heap) {
        return StoredFile.opener(bytes, heap, new Stripes(rows));
      }
    };
  }

  @Override
  public FormatWriting writing(Configuration job) {
    return new OrcWriting(job);
  }

  @Override
  public FormatSchemas schemas() {
    return new BinarySchemas(this) {
      @Override
      protected FileSchema read(StoredFile file) throws IOException {
        return OrcColumns.in(file);
      }
    };
  }

  @Override
  public FormatMerging merging() {
    return OrcMerge::of;
  }
}
