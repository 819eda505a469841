package dev.annoop.runtime.internal.steps;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.source.FileSource;
import dev.annoop.runtime.internal.input.source.InputFormatDecoder;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.shuffle.encode.ObjectCodec;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileRecordReader;
import org.jspecify.annotations.Nullable;

/** The records that an earlier step of a workflow has written with {@link StepOutputFormat}. */
public final class StepDecoder extends InputFormatDecoder {
  private static final long serialVersionUID = 1L;

  private StepDecoder() {
    super(Format.class);
  }

  /** The user's least size of a split is meant for the user's files. */
  @Override
  protected long leastSplitSize(Configuration conf) {
    return SequenceFile.SYNC_INTERVAL;
  }

  /** An earlier step's files are never filtered, parsed as text, or skipped. */
  public static InputSpec input(InputSpec.Builder fed) {
    fed.plainKey = fed.plainValue = false;
    fed.badFiles = SkipLimit.NONE;
    return fed.build(new FileSource(new StepDecoder(), FileFilter.all(true)));
  }

  static final class Format extends SequenceFileInputFormat<Object, Object> {
    @Override
    public RecordReader<Object, Object> createRecordReader(
        InputSplit split, TaskAttemptContext task) throws IOException {
      Configuration conf = task.getConfiguration();
      RecordType.Pair types = requireNonNull(TaskRuntime.of(conf).input().fed);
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
