package dev.annoop.runtime.internal.write;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.fault.LostWrite;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.row.PartitionFolders;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.spec.RowSpec;
import dev.annoop.runtime.internal.table.RowSink;
import dev.annoop.runtime.internal.task.JobRuntime;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** The format behind {@code @OutputRows}. */
public final class RowOutputFormat extends TextFileFormat<Object, Object> {
  @Override
  protected RecordWriter<Object, Object> writer(
      PartFiles files, OutputSpec spec, TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    Class<?> chosen = files.codec();
    String codec = chosen != null ? chosen.getName() : spec.codec;
    Heap heap = JobRuntime.of(conf).plan.site.taskHeap(task.getTaskAttemptID().getTaskType());
    RowSpec rows = requireNonNull(spec.rows);
    Shape row = Shape.ofRow(Classes.named(rows.type.getName(), conf));
    PartitionedRows.Opener opener =
        (place, stored, share) -> {
          OutputStream out =
              files.create(place.folder, place.mark + rows.suffix(), rows.module == null);
          return new WholeOrNothing(
              RowSinks.open(out, rows, stored, spec.spreadsheet, codec, share), out);
        };
    RowSink sink =
        spec.partitionBy.isEmpty()
            ? opener.open(PartitionFolders.Place.TOP, row, heap)
            : partitioned(new PartitionedRows(row, spec, opener, heap, task), conf);
    return new RecordWriter<Object, Object>() {
      @Override
      public synchronized void write(Object key, Object value) throws IOException {
        sink.write(requireNonNull(value, "A row cannot be null."));
      }

      @Override
      public synchronized void close(TaskAttemptContext closing) throws IOException {
        sink.close();
      }
    };
  }

  private static RowSink partitioned(PartitionedRows rows, Configuration conf) throws IOException {
    if (conf.get(Settings.BASE_NAME, "").contains("/")) {
      throw new IOException(
          "@PartitionBy chooses the folders, so MultipleOutputs cannot name one.");
    }
    return new WholeOrNothing(rows, rows::abandon);
  }

  /** After a failure, half of a row may be in the file. */
  private static final class WholeOrNothing implements RowSink {
    private final RowSink sink;
    private final Closeable out;
    private final LostWrite loss = new LostWrite("A row could not be written");

    WholeOrNothing(RowSink sink, Closeable out) {
      this.sink = sink;
      this.out = out;
    }

    @Override
    public void write(Object row) throws IOException {
      try {
        sink.write(row);
      } catch (IOException | RuntimeException e) {
        loss.note(e);
        throw e;
      }
    }

    @Override
    public void close() throws IOException {
      if (loss.happened()) {
        out.close();
      }
      loss.check();
      sink.close();
    }
  }
}
