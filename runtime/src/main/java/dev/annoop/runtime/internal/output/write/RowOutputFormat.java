package dev.annoop.runtime.internal.output.write;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.LostWrite;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.sink.Partitions;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** The format behind {@code @OutputRows}. */
public final class RowOutputFormat extends PartFileFormat<Object, Object> {
  /** The suffix of the file in which a task leaves its fragment for a sink. */
  public static final String FRAGMENT = ".fragment";

  /** Opens one of the task's files. */
  private interface Opener {
    RowWriter open(PartitionFolders.Place place, DataType stored, Heap heap) throws IOException;
  }

  @Override
  protected RecordWriter<Object, Object> writer(
      PartFiles files, OutputSpec spec, TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    Class<?> chosen = files.codec();
    String codec = chosen != null ? chosen.getName() : spec.codec;
    Heap heap = JobRuntime.of(conf).plan.placement.taskHeap(task.getTaskAttemptID().getTaskType());
    RowSpec rows = requireNonNull(spec.rows);
    DataType row = DataType.ofRow(Classes.named(rows.type.getName(), conf));
    Destination destination = JobRuntime.planOf(conf).destination;
    RowWriter writer;
    if (destination != null && destination.sink != null && spec.name.isEmpty()) {
      writer = toSink(destination.sink.open(row, heap, task), files, conf);
    } else {
      FormatWriting format = Formats.of(rows.format, conf).writing(conf);
      Opener opener =
          (place, fileSchema, heapShare) -> {
            OutputStream out =
                files.create(place.folder, place.mark + rows.suffix(), !rows.isBinary());
            return new FailOnErrorWriter(
                format.writer(out, rows, fileSchema, codec, heapShare), out);
          };
      writer =
          spec.partitionBy.isEmpty()
              ? opener.open(PartitionFolders.Place.TOP, row, heap)
              : partitioned(row, spec, opener, heap, task);
    }
    TaskRuntime runtime = TaskRuntime.of(conf);
    if (spec.name.isEmpty() && runtime.rowFile == null) {
      runtime.rowFile = writer;
      // The job keeps its ended tasks, which must not keep their buffers.
      runtime.closeAtEnd(() -> runtime.rowFile = null);
    }
    return records(writer);
  }

  private static RowWriter toSink(TaskWriter sink, PartFiles files, Configuration conf) {
    AtomicBoolean finished = new AtomicBoolean();
    Closeable unlessFinished =
        () -> {
          if (!finished.getAndSet(true)) {
            sink.close();
          }
        };
    TaskRuntime.of(conf).closeAtEnd(unlessFinished);
    return new FailOnErrorWriter(
        new RowWriter() {
          @Override
          public void write(Object row) throws IOException {
            sink.write(row);
          }

          @Override
          public void close() throws IOException {
            try (OutputStream out = files.create("", FRAGMENT, false)) {
              out.write(sink.finish());
            }
            finished.set(true);
          }
        },
        unlessFinished);
  }

  private static RecordWriter<Object, Object> records(RowWriter writer) {
    return new RecordWriter<Object, Object>() {
      @Override
      public synchronized void write(Object key, Object value) throws IOException {
        writer.write(requireNonNull(value, "A row cannot be null."));
      }

      @Override
      public synchronized void close(TaskAttemptContext closing) throws IOException {
        writer.close();
      }
    };
  }

  private static RowWriter partitioned(
      DataType row, OutputSpec spec, Opener opener, Heap heap, TaskAttemptContext task)
      throws IOException {
    if (task.getConfiguration().get(HadoopKeys.BASE_NAME, "").contains("/")) {
      throw new IOException(
          "@PartitionBy chooses the folders, so MultipleOutputs cannot name one.");
    }
    PartitionFolders folders = new PartitionFolders(row, spec.partitionBy);
    DataType stored = folders.stored();
    Partitions partitions =
        new Partitions() {
          @Override
          public String idOf(Object value) {
            return folders.of(value).id;
          }

          @Override
          public RowWriter open(Object value, Heap share) throws IOException {
            return opener.open(folders.of(value), stored, share);
          }
        };
    int mostOpen =
        requireNonNull(spec.rows).isBinary()
            ? PartitionedRows.MOST_OPEN_BINARY
            : PartitionedRows.MOST_OPEN_TEXT;
    PartitionedRows rows = new PartitionedRows(partitions, mostOpen, row, heap, task);
    return new FailOnErrorWriter(rows, rows::abandon);
  }

  /** After a failure, half of a row may be in the file. */
  private static final class FailOnErrorWriter implements RowWriter {
    private final RowWriter writer;
    private final Closeable out;
    private final LostWrite loss = new LostWrite("A row could not be written");

    FailOnErrorWriter(RowWriter writer, Closeable out) {
      this.writer = writer;
      this.out = out;
    }

    @Override
    public void write(Object row) throws IOException {
      try {
        writer.write(row);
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
      writer.close();
    }
  }
}
