package dev.annoop.runtime.internal.avro;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.format.BinaryReading;
import dev.annoop.runtime.internal.spi.format.BinarySchemas;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.FormatMerging;
import dev.annoop.runtime.internal.spi.format.FormatReading;
import dev.annoop.runtime.internal.spi.format.FormatSchemas;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.format.TableSchema;
import dev.annoop.runtime.internal.spi.source.Splitting;
import org.apache.hadoop.conf.Configuration;

/** Rows in Avro's container files. */
public final class AvroRows implements FileFormat {
  /** Two of the usual blocks. */
  private static final int GRANULARITY = 128 * 1024;

  @Override
  public RowFormat name() {
    return RowFormat.AVRO;
  }

  @Override
  public FormatReading reading() {
    return new BinaryReading(
        Splitting.within(GRANULARITY), rows -> file -> new AvroRowReader(file, rows));
  }

  @Override
  public FormatWriting writing(Configuration job) {
    return new AvroWriting();
  }

  @Override
  public FormatSchemas schemas() {
    return new BinarySchemas(this, file -> AvroColumns.of(new AvroBlocks(file).schema())) {

      @Override
      public TableSchema tableSchema() {
        return new AvroTableSchema();
      }
    };
  }

  @Override
  public FormatMerging merging() {
    return AvroMerge::new;
  }
}
