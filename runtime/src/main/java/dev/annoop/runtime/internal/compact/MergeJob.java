package dev.annoop.runtime.internal.compact;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.driver.TypedDriver;
import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/**
 * The job that merges batches. Its output is the table, where each merged file takes the place of
 * its origins.
 */
final class MergeJob extends TypedDriver<MergeJob> {
  static final String HEADER_KEY = "annoop.compact.header";
  static final String DIALECT_KEY = "annoop.compact.dialect";
  private static final String PLAN_KEY = "annoop.compact.plan";
  private static final long TASK_COST = 256 * Sizes.MB;

  /** The batches of the running jobs, since Hadoop gives an input format only a configuration. */
  private static final Map<String, List<MergeBatch>> PLANS = new ConcurrentHashMap<>();

  private final Class<?> jarClass;

  private MergeJob(Class<?> jarClass) {
    this.jarClass = jarClass;
  }

  static JobResult run(
      List<MergeBatch> batches,
      Path table,
      ReadOptions reading,
      Class<?> jarClass,
      Configuration conf) {
    String id = UUID.randomUUID().toString();
    MergeJob job =
        new MergeJob(jarClass)
            .withSetting(PLAN_KEY, id)
            .withSetting(HEADER_KEY, String.valueOf(Boolean.TRUE.equals(reading.header)))
            .withSetting(DIALECT_KEY, reading.dialect == null ? "" : reading.dialect.name())
            .withSetting(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, "false")
            // Tasks read their files back, which S3's own committers do not allow.
            .withSetting(
                PathOutputCommitterFactory.COMMITTER_FACTORY_CLASS,
                FileOutputCommitterFactory.class.getName());
    job.setConf(conf);
    PLANS.put(id, batches);
    try {
      return job.with(Flag.OVERWRITE.key(), OutputMode.MERGED).execute(table.toString());
    } finally {
      PLANS.remove(id);
    }
  }

  @Override
  public JobSpec define() {
    return JobSpec.named("compact")
        .mapper(MergeMapper.class, NullWritable.class, NullWritable.class)
        .inputFormat(Format.class)
        .reducers(0)
        .configure(job -> job.setJarByClass(jarClass))
        .configure(job -> LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class));
  }

  /** Merges the batches of its split. */
  static final class MergeMapper extends Mapper<Object, Object, NullWritable, NullWritable> {
    @Override
    public void run(Context task) throws IOException, InterruptedException {
      new MergeTask(task).run(((Split) task.getInputSplit()).batches);
    }
  }

  /** The batches of one task. */
  static final class Split extends InputSplit implements Writable {
    final List<MergeBatch> batches = new ArrayList<>();

    @Override
    public long getLength() {
      return batches.stream().mapToLong(batch -> batch.bytes).sum();
    }

    @Override
    public String[] getLocations() {
      return new String[0];
    }

    @Override
    public void write(DataOutput out) throws IOException {
      new BytesWritable(JavaSerializer.pack(batches.toArray(new MergeBatch[0]))).write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      BytesWritable bytes = new BytesWritable();
      bytes.readFields(in);
      Collections.addAll(
          batches,
          JavaSerializer.unpack(
              bytes.copyBytes(), MergeBatch[].class, MergeBatch.class.getClassLoader()));
    }

    @Override
    public String toString() {
      return batches.get(0).toString();
    }
  }

  /** Gives the mapper no records, since it takes its split whole. */
  static final class Format extends InputFormat<Object, Object> {
    @Override
    public List<InputSplit> getSplits(JobContext job) {
      List<MergeBatch> batches = requireNonNull(PLANS.get(job.getConfiguration().get(PLAN_KEY)));
      long most =
          Math.min(
              TASK_COST,
              batches.stream().mapToLong(MergeBatch::cost).sum()
                  / Runtime.getRuntime().availableProcessors());
      List<InputSplit> splits = new ArrayList<>();
      long cost = Long.MAX_VALUE;
      for (MergeBatch batch : batches) {
        if (cost >= most) {
          splits.add(new Split());
          cost = 0;
        }
        ((Split) splits.get(splits.size() - 1)).batches.add(batch);
        cost += batch.cost();
      }
      return splits;
    }

    @Override
    public RecordReader<Object, Object> createRecordReader(
        InputSplit split, TaskAttemptContext task) {
      return new RecordReader<Object, Object>() {
        @Override
        public void initialize(InputSplit unused, TaskAttemptContext context) {}

        @Override
        public boolean nextKeyValue() {
          return false;
        }

        @Override
        public Object getCurrentKey() {
          return NullWritable.get();
        }

        @Override
        public Object getCurrentValue() {
          return NullWritable.get();
        }

        @Override
        public float getProgress() {
          return 0;
        }

        @Override
        public void close() {}
      };
    }
  }
}
