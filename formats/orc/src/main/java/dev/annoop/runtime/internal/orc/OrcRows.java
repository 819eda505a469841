package dev.annoop.runtime.internal.orc;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.format.BinaryReading;
import dev.annoop.runtime.internal.spi.format.BinarySchemas;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.FormatMerging;
import dev.annoop.runtime.internal.spi.format.FormatReading;
import dev.annoop.runtime.internal.spi.format.FormatSchemas;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.source.Splitting;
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

    return new BinaryReading(Splitting.BY_ROWS, rows -> Stripes.forTask(rows));
  }

  @Override
  public FormatWriting writing(Configuration job) {
    return new OrcWriting(job);
  }

  @Override
  public FormatSchemas schemas() {
    return new BinarySchemas(this, OrcColumns::in);
  }

  @Override
  public FormatMerging merging() {
    return OrcMerge::of;
  }
}
