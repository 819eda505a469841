package dev.annoop.runtime.internal.output.write;

import dev.annoop.runtime.internal.input.source.InputFormatSource;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.shuffle.encode.ObjectCodec;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileRecordReader;
import org.jspecify.annotations.Nullable;

/** The records that an earlier step of a workflow has written with {@link StepOutputFormat}. */
public final class StepSource extends InputFormatSource {
  private static final long serialVersionUID = 1L;

  private final RecordType.Pair types;

  public StepSource(RecordType.Pair types) {
    super(Format.class);
    this.types = types;
  }

  /** The output format whose files this source reads. */
  public static Class<?> outputFormat() {
    return StepOutputFormat.class;
  }

  @Override
  public boolean isStepOutput() {
    return true;
  }

  @Override
  public boolean givesPlainTypes() {
    return types.key.plain || types.value.plain;
  }

  static final class Format extends SequenceFileInputFormat<Object, Object> {
    @Override
    public RecordReader<Object, Object> createRecordReader(
        InputSplit split, TaskAttemptContext task) throws IOException {
      Configuration conf = task.getConfiguration();
      RecordType.Pair types = ((StepSource) TaskRuntime.of(conf).input().source()).types;
      ObjectCodec keys = new ObjectCodec(types.key, conf);
      ObjectCodec values = new ObjectCodec(types.value, conf);
      return new SequenceFileRecordReader<Object, Object>() {
        private @Nullable Object key;
        private @Nullable Object value;

        @Override
        public boolean nextKeyValue() throws IOException, InterruptedException {
          boolean found = super.nextKeyValue();
          key = found ? decode(keys, super.getCurrentKey(), key) : null;
          value = found ? decode(values, super.getCurrentValue(), value) : null;
          return found;
        }

        @Override
        public @Nullable Object getCurrentKey() {
          return key;
        }

        @Override
        public @Nullable Object getCurrentValue() {
          return value;
        }
      };
    }

    private static @Nullable Object decode(ObjectCodec codec, Object stored, @Nullable Object reuse)
        throws IOException {
      BytesWritable bytes = (BytesWritable) stored;
      return codec.read(bytes.getBytes(), 0, bytes.getLength(), reuse);
    }
  }
}
