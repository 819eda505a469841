package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.internal.spi.source.Scan;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;

/** Copies a connector's rows for a side file, into a file such as a workflow's step writes. */
final class SideTable {

  private SideTable() {}

  /** Refuses rows that could never fit the heap, before they fill the disk. */
  static void copy(Source source, Scan scan, DataType row, Heap heap, Path copy, Configuration conf)
      throws IOException, InterruptedException {
    OrderedEncoder encoded = OrderedEncoder.forStorage();
    BytesWritable key = new BytesWritable();
    BytesWritable value = new BytesWritable();
    try (SplitReader in =
            SplitReader.outsideJob(source, SkipLimit.NONE, heap, conf, scan.pieces());
        SequenceFile.Writer out =
            SequenceFile.createWriter(
                conf,
                SequenceFile.Writer.file(copy),
                SequenceFile.Writer.keyClass(BytesWritable.class),
                SequenceFile.Writer.valueClass(BytesWritable.class),
                SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE))) {
      for (long bytes = 0; in.nextPiece(); ) {
        while (in.nextKeyValue()) {
          encoded.set(row, in.getCurrentValue());
          bytes += encoded.length;
          if (bytes > heap.bytes) {
            throw Refusal.of("its rows do not fit %s, or join the table as an input.", heap);
          }
          value.set(encoded.array, 0, encoded.length);
          out.append(key, value);
        }
      }
    }
  }
}
