package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.sink.Partitions;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Writes one attempt's rows to the files of their partitions. */
public final class TableWriter implements TaskWriter {
  private final List<WrittenFile> finished = new ArrayList<>();
  private final RowWriter rows;

  public TableWriter(Layout layout, DataType row, Heap heap, TaskAttemptContext task)
      throws IOException {
    Configuration conf = task.getConfiguration();
    Partitioner partitioner = new Partitioner(row, layout);
    Partitions partitions =
        new Partitions() {
          @Override
          public String idOf(Object value) throws IOException {
            return partitioner.idOf(value);
          }

          @Override
          public RowWriter open(Object value, Heap share) throws IOException {
            WrittenFile.checkCount(finished.size(), heap);
            return new RollingFile(layout, row, partitioner.valuesOf(value), share, conf, finished);
          }
        };
    rows =
        layout.spec.fields().isEmpty()
            ? new RollingFile(layout, row, List.of(), heap, conf, finished)
            : Services.get().byPartition(partitions, row, heap, task);
  }

  @Override
  public void write(Object row) throws IOException {
    rows.write(row);
  }

  /** Ends the writing. */
  public List<WrittenFile> files() throws IOException {
    rows.close();
    return finished;
  }

  @Override
  public byte[] finish() throws IOException {
    return Fragments.of(files().toArray(WrittenFile[]::new));
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
