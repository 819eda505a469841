package dev.annoop.runtime.internal.steps;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.shuffle.encode.ObjectCodec;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.jspecify.annotations.Nullable;

/** Writes a step's records for later steps, encoded, to a splittable SequenceFile. */
public final class StepOutputFormat extends SequenceFileOutputFormat<Object, Object> {
  /** The output in the form that only a later step reads. */
  public static OutputSpec inPlaceOf(OutputSpec declared, RecordType.Pair types) {
    OutputSpec.Builder output = new OutputSpec.Builder();
    output.key = declared.key;
    output.value = declared.value;
    output.codec = declared.codec;
    output.format = StepOutputFormat.class;
    output.step = types;
    return output.build();
  }

  @Override
  public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    if (!getOutputName(task).equals(PART)) {
      throw new IOException(
          "Only a workflow's last step can write to a path with MultipleOutputs. Use a named output"
              + " or a @SideOutput.");
    }
    RecordType.Pair types = requireNonNull(JobRuntime.planOf(conf).spec.mainOutput().step);
    Encoder keys = new Encoder(new ObjectCodec(types.key, conf));
    Encoder values = new Encoder(new ObjectCodec(types.value, conf));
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
    private final ObjectCodec codec;
    private final OrderedEncoder out = OrderedEncoder.forStorage();
    private final BytesWritable bytes = new BytesWritable();

    Encoder(ObjectCodec codec) {
      this.codec = codec;
    }

    BytesWritable encode(@Nullable Object value) throws IOException {
      out.reset();
      // Text output takes null for NullWritable, so a job may do that.
      codec.writeLast(
          value == null && codec.type == NullWritable.class ? NullWritable.get() : value, out);

      bytes.set(out.array, 0, out.length);
      return bytes;
    }
  }
}
