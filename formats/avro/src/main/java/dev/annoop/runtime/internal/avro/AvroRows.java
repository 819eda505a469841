package dev.annoop.runtime.internal.avro;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.format.BinarySchemas;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.format.FormatMerging;
import dev.annoop.runtime.internal.spi.format.FormatReading;
import dev.annoop.runtime.internal.spi.format.FormatSchemas;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.format.TableSchema;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** Rows in Avro's container files. */
public final class AvroRows implements FileFormat {
  @Override
  public RowFormat name() {
    return RowFormat.AVRO;
  }

  @Override
  public FormatReading reading() {
    return new AvroReading();
  }

  @Override
  public FormatWriting writing(Configuration job) {
    return new AvroWriting();
  }

  @Override
  public FormatSchemas schemas() {
    return new BinarySchemas(this) {
      @Override
      protected FileSchema read(StoredFile file) throws IOException {
        return AvroColumns.of(new AvroBlocks(file).schema());
      }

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
