package dev.annoop.runtime.internal.shuffle;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.row.OrderedWriter;
import dev.annoop.runtime.internal.spec.StepRecords;
import dev.annoop.runtime.internal.task.JobRuntime;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Writes a step's records for later steps: encoded as in the shuffle, in a file that can be cut.
 */
public final class StepOutputFormat extends SequenceFileOutputFormat<Object, Object> {
  @Override
  public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    if (!getOutputName(task).equals(PART)) {
      throw new IOException(
          "Only a workflow's last step can write to a path with MultipleOutputs. Use a named output"
              + " or a @SideOutput.");
    }
    StepRecords types = requireNonNull(JobRuntime.planOf(conf).spec.mainOutput().step);
    Encoder keys = new Encoder(new Side(types.key, conf));
    Encoder values = new Encoder(new Side(types.value, conf));
    SequenceFile.Writer file =
        SequenceFile.createWriter(
            conf,
            SequenceFile.Writer.file(getDefaultWorkFile(task, "")),
            SequenceFile.Writer.keyClass(BytesWritable.class),
            SequenceFile.Writer.valueClass(BytesWritable.class),
            SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE));
    return new RecordWriter<Object, Object>() {
      @Override
      public synchronized void write(Object key, Object value) throws IOException {
        file.append(keys.encode(key), values.encode(value));
      }

      @Override
      public void close(TaskAttemptContext closing) throws IOException {
        file.close();
      }
    };
  }

  private static final class Encoder {
    private final Side side;
    private final OrderedWriter out = OrderedWriter.forStorage();
    private final BytesWritable bytes = new BytesWritable();

    Encoder(Side side) {
      this.side = side;
    }

    BytesWritable encode(@Nullable Object value) throws IOException {
      out.reset();
      // Text output takes null for NullWritable, so a job may do that.
      side.writeLast(
          value == null && side.type == NullWritable.class ? NullWritable.get() : value, out);

      bytes.set(out.array, 0, out.length);
      return bytes;
    }
  }
}
