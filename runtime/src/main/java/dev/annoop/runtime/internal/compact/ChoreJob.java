package dev.annoop.runtime.internal.compact;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.driver.TypedDriver;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.run.StepFolders;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.table.Chore;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.jspecify.annotations.Nullable;

/** A job of Annoop's own, which has a task for each chore. */
public final class ChoreJob extends TypedDriver<ChoreJob> {
  private static final String PLAN_KEY = "annoop.chores";
  private static final String REDUCTION_KEY = "annoop.chores.reduction";

  private static final Pattern OF_ONE_JOB =
      Pattern.compile(
          "mapreduce\\.job\\.((map|reduce|combine|partitioner|inputformat|outputformat)\\.class|(output|combiner|cache\\.(files|archives))(\\..*)?|reduces|name|jar|end-notification\\.url)"
              + "|mapreduce\\.(map\\.output\\.(key|value)\\.class|(input|output)\\..*|multipleoutputs.*)|mapred\\.\\w+\\.(class|new-api)|mapred\\.(in|out)put\\..*|mo\\..*");

  /** The chores of the running jobs, since Hadoop gives an input format only a configuration. */
  private static final Map<String, List<? extends Chore>> PLANS = new ConcurrentHashMap<>();

  private final String name;
  private boolean reduces;
  private final Class<?> jarClass;

  ChoreJob(String name, Class<?> jarClass, Configuration conf) {
    this.name = name;
    this.jarClass = jarClass;
    setConf(conf);
  }

  /** Runs chores that write elsewhere, and returns their results. */
  public static List<byte[]> resultsOf(
      String name,
      List<? extends Chore> chores,
      Chore.@Nullable Reduction reduction,
      Class<?> jarClass,
      Path near,
      Configuration conf)
      throws IOException {
    try (StepFolders scratch = new StepFolders(conf, near, null)) {
      Path folder = scratch.forStep(1);
      Configuration own = withTokensFor(near, conf);
      // They may be the settings of a user's job, which this one follows.
      for (Map.Entry<String, String> setting : conf) {
        String[] sources = conf.getPropertySources(setting.getKey());
        if (OF_ONE_JOB.matcher(setting.getKey()).matches()
            && (sources == null || !sources[sources.length - 1].endsWith("-default.xml"))) {
          own.unset(setting.getKey());
        }
      }
      ChoreJob job = new ChoreJob(name, jarClass, own);
      if (reduction != null) {
        job.reduces = true;
        own.set(REDUCTION_KEY, Base64.getEncoder().encodeToString(JavaSerializer.pack(reduction)));
      }
      job.run(chores, folder, OutputMode.CREATE);
      FileOps store = new FileOps(folder, conf);
      List<byte[]> results = new ArrayList<>();
      for (FileStatus file : store.list(folder, FileNames::isPart)) {
        try (InputStream in = store.open(file.getPath())) {
          results.add(Streams.readAll(in, file.getLen(), file.getLen()));
        }
      }
      return results;
    }
  }

  /** A copy of the settings, with which a job's tasks may use the store of this path too. */
  public static Configuration withTokensFor(Path path, Configuration conf) {
    Configuration copy = Classes.copy(conf);
    List<String> stores =
        new ArrayList<>(conf.getTrimmedStringCollection(MRJobConfig.JOB_NAMENODES));
    stores.add(path.toUri().resolve("/").toString());
    copy.setStrings(MRJobConfig.JOB_NAMENODES, stores.toArray(new String[0]));
    return copy;
  }

  JobResult run(List<? extends Chore> chores, Path output, OutputMode mode) {
    String id = UUID.randomUUID().toString();
    PLANS.put(id, chores);
    try {
      return withSetting(PLAN_KEY, id)
          .withSetting(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, "false")
          // Tasks read their files back, which S3's own committers do not allow.
          .withSetting(
              PathOutputCommitterFactory.COMMITTER_FACTORY_CLASS,
              FileOutputCommitterFactory.class.getName())
          .with(Flag.OVERWRITE.key(), mode)
          .execute(output.toString());
    } finally {
      PLANS.remove(id);
    }
  }

  @Override
  public JobSpec define() {
    JobSpec maps =
        JobSpec.named(name)
            .mapper(ChoreMapper.class, BytesWritable.class, BytesWritable.class)
            .inputFormat(Format.class);
    return (reduces
            ? maps.reducer(ChoreReducer.class, BytesWritable.class, BytesWritable.class)
                .reducers(ShuffleSpec.AUTO)
            : maps.reducers(0))
        .configure(job -> job.setJarByClass(jarClass))
        .configure(job -> LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class));
  }

  /** Runs the chore of its split. */
  static final class ChoreMapper extends Mapper<Object, Object, BytesWritable, BytesWritable> {
    @Override
    public void run(Context task) throws IOException, InterruptedException {
      Configuration conf = task.getConfiguration();
      Chore chore =
          JavaSerializer.unpack(
              ((Split) task.getInputSplit()).chore.copyBytes(), Chore.class, conf.getClassLoader());
      leave(chore.run(task, TaskRuntime.of(conf).heap()), task);
    }
  }

  /** Runs the job's reduction on its share of the keys. */
  static final class ChoreReducer
      extends Reducer<BytesWritable, BytesWritable, BytesWritable, BytesWritable> {
    @Override
    public void run(Context task) throws IOException, InterruptedException {
      Configuration conf = task.getConfiguration();
      leave(
          JavaSerializer.unpack(
                  Base64.getDecoder().decode(conf.get(REDUCTION_KEY)),
                  Chore.Reduction.class,
                  conf.getClassLoader())
              .run(task, TaskRuntime.of(conf).heap()),
          task);
    }
  }

  private static void leave(byte[] result, TaskInputOutputContext<?, ?, ?, ?> task)
      throws IOException, InterruptedException {
    if (result.length > 0) {
      Path file = FileOutputFormat.getPathForWorkFile(task, "part", "");
      try (OutputStream out = file.getFileSystem(task.getConfiguration()).create(file)) {
        out.write(result);
      }
    }
  }

  /** The chore of one task. */
  static final class Split extends InputSplit implements Writable {
    final BytesWritable chore = new BytesWritable();

    /** Only the client knows it. */
    long bytes;

    @Override
    public long getLength() {
      return Math.max(bytes, chore.getLength());
    }

    @Override
    public String[] getLocations() {
      return new String[0];
    }

    @Override
    public void write(DataOutput out) throws IOException {
      chore.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      chore.readFields(in);
    }

    @Override
    public String toString() {
      return "its files";
    }
  }

  /** Gives the mapper no records, since it takes its split whole. */
  static final class Format extends InputFormat<Object, Object> {
    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
      List<InputSplit> splits = new ArrayList<>();
      for (Chore chore : requireNonNull(PLANS.get(job.getConfiguration().get(PLAN_KEY)))) {
        Split split = new Split();
        split.chore.set(new BytesWritable(JavaSerializer.pack(chore)));
        split.bytes = chore.bytes();
        splits.add(split);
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
