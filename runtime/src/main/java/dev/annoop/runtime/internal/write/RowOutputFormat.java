package dev.annoop.runtime.internal.write;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.spec.RowSpec;
import dev.annoop.runtime.internal.spec.Site;
import dev.annoop.runtime.internal.table.RowSink;
import dev.annoop.runtime.internal.task.JobRuntime;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** The format behind {@code @OutputRows}. */
public final class RowOutputFormat extends TextFileFormat<Object, Object> {
  @Override
  String suffix(OutputSpec spec) {
    return requireNonNull(spec.rows).suffix();
  }

  @Override
  boolean compressesItself(OutputSpec spec) {
    return requireNonNull(spec.rows).module != null;
  }

  @Override
  protected RecordWriter<Object, Object> writerTo(
      OutputStream out, OutputSpec spec, TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    String codec =
        FileOutputFormat.getCompressOutput(task)
            ? FileOutputFormat.getOutputCompressorClass(task, GzipCodec.class).getName()
            : spec.codec;
    Site site = JobRuntime.of(conf).plan.site;
    RowSpec rows = requireNonNull(spec.rows);
    RowSink sink =
        RowSinks.open(
            out,
            rows,
            Shape.ofRow(Classes.named(rows.type.getName(), conf)),
            spec.spreadsheet,
            codec,
            site.taskHeap(task.getTaskAttemptID().getTaskType()));
    return new RecordWriter<Object, Object>() {
      private @Nullable Exception failure;

      @Override
      public synchronized void write(Object key, Object value) throws IOException {
        try {
          sink.write(requireNonNull(value, "A row cannot be null."));
        } catch (IOException | RuntimeException e) {
          failure = e;
          throw e;
        }
      }

      /** The user's code may have caught the failure, but half of a row may be in the file. */
      @Override
      public synchronized void close(TaskAttemptContext closing) throws IOException {
        if (failure != null) {
          out.close();
          throw new IOException("A row could not be written", failure);
        }
        sink.close();
      }
    };
  }
}
