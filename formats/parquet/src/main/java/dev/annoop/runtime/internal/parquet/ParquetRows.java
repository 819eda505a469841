package dev.annoop.runtime.internal.parquet;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.parquet.merge.ParquetMerge;
import dev.annoop.runtime.internal.parquet.read.ParquetColumns;
import dev.annoop.runtime.internal.parquet.read.RowGroups;
import dev.annoop.runtime.internal.parquet.write.ParquetRowWriter;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.BinaryReading;
import dev.annoop.runtime.internal.spi.format.BinarySchemas;
import dev.annoop.runtime.internal.spi.format.BlockWriting;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.FormatMerging;
import dev.annoop.runtime.internal.spi.format.FormatReading;
import dev.annoop.runtime.internal.spi.format.FormatSchemas;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.format.TableColumn;
import dev.annoop.runtime.internal.spi.format.TableFile;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Rows in Parquet files. */
public final class ParquetRows implements FileFormat {
  @Override
  public RowFormat name() {
    return RowFormat.PARQUET;
  }

  @Override
  public FormatReading reading() {

    return new BinaryReading(Splitting.BY_ROWS, rows -> RowGroups.forTask(rows));
  }

  @Override
  public FormatWriting writing(Configuration job) {
    return new BlockWriting("Parquet", "snappy", "zstd", "gzip", "lz4") {
      @Override
      protected RowWriter writer(OutputStream out, DataType row, String codec, Heap heap)
          throws IOException {
        return new ParquetRowWriter(out, row, null, codecOf(codec), heap);
      }

      @Override
      public TableFile tableFile(
          OutputStream out, DataType row, List<TableColumn> columns, String codec, Heap heap)
          throws IOException {
        return new ParquetRowWriter(out, row, columns, codecOf(named(codec)), heap);
      }

      private CompressionCodecName codecOf(String codec) {
        return CompressionCodecName.fromConf(
            codec.replace("none", "uncompressed").replace("lz4", "lz4_raw"));
      }
    };
  }

  @Override
  public FormatSchemas schemas() {
    return new BinarySchemas(this, ParquetColumns::in);
  }

  @Override
  public FormatMerging merging() {
    return ParquetMerge::of;
  }
}
