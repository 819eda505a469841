package dev.annoop.tests.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.fields.Option;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.Sale;
import dev.annoop.tests.driver.DriverTest;
import dev.annoop.tests.input.InputFormatTest;
import dev.annoop.tests.sample.TotalOrderPropertyTest;
import dev.annoop.tests.sample.TotalOrderTest;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayPrimitiveWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.chain.ChainMapper;
import org.apache.hadoop.mapreduce.lib.chain.ChainReducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What the compiler cannot see, because {@code @Configure} or {@code -D} sets it, is checked before
 * submission.
 */
class JobChecksTest extends JobTest {
  static class Tagger extends Mapper<Object, Text, Text, Text> {
    String tag = "unset";

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line, new Text(tag));
    }
  }

  /** Its setting {@code how} says who is to create the mapper. */
  static class Tagged extends JobDriver {
    @Override
    public JobSpec define() {
      return JobSpec.named("test")
          .mapper(Tagger.class, Text.class, Text.class)
          .field(
              Tagger.class,
              Option.param("tag", String.class),
              (mapper, value) -> mapper.tag = value)
          .configure(Tagged::rewire);
    }

    private static void rewire(Job job) throws IOException {
      Configuration conf = job.getConfiguration();
      switch (conf.get("how", "")) {
        case "inputs" ->
            MultipleInputs.addInputPath(
                job,
                new org.apache.hadoop.fs.Path(conf.get("in")),
                TextInputFormat.class,
                Tagger.class);
        case "threads" -> {
          job.setMapperClass(MultithreadedMapper.class);
          MultithreadedMapper.setMapperClass(job, Tagger.class);
        }
        case "chain" ->
            ChainMapper.addMapper(
                job, Tagger.class, LongWritable.class, Text.class, Text.class, Text.class, null);
        case "chain-after-reducer" -> {
          ChainReducer.setReducer(
              job, Reducer.class, Text.class, Text.class, Text.class, Text.class, null);
          ChainReducer.addMapper(
              job, Tagger.class, Text.class, Text.class, Text.class, Text.class, null);
        }
        case "replaced" -> job.setMapperClass(Mapper.class);
        case "unbound" -> job.setMapperClass(NeedsTable.class);
        default -> {}
      }
    }
  }

  static class Numbers extends Mapper<Object, Object, NullWritable, Writable> {
    @Override
    protected void map(Object key, Object line, Context context)
        throws IOException, InterruptedException {
      context.write(NullWritable.get(), new ArrayPrimitiveWritable(new int[] {1}));
    }
  }

  static class TakesPairs extends Mapper<Text, Text, Text, NullWritable> {
    @Override
    protected void map(Text key, Text value, Context context) {}
  }

  @BeforeEach
  void input() throws IOException {
    write("in/a", "x\n");
  }

  @Test
  void fieldsAreFilledInMappersThatHadoopRuns() throws IOException {
    assertThat(lines(new Tagged(), "-Dhow=inputs", "-Din=@/in", "--tag", "t"))
        .containsExactly("x\tt");
    assertThat(lines(new Tagged(), "-Dhow=threads", "--tag", "t", "@/in")).containsExactly("x\tt");
  }

  @Test
  void recordsThatHadoopsThreadsCannotCopyAreRefused() throws IOException {
    write("in/a", "day,item\nmonday,tea\n");
    for (JobSpec spec :
        List.of(
            echo().inputRows(RowFormat.CSV, Sale.class),
            echo().takes(Object.class, String.class),
            echo().takes(Long.class, Text.class))) {
      run(spec.configure(job -> job.setMapperClass(MultithreadedMapper.class)), "@/in", "@/x")
          .refused("MultithreadedMapper", "Writables");
    }
  }

  @Test
  void aValueThatWouldNotArriveIsRefused() throws IOException {
    run(new Tagged(), "-Dhow=chain", "--tag", "t", "@/in", "@/x")
        .refused("Tagger", "--tag would not reach it");
    run(new Tagged(), "-Dhow=chain-after-reducer", "--tag", "t", "@/in", "@/x")
        .refused("--tag would not reach it");
    run(new Tagged(), "-Dhow=replaced", "--tag", "t", "@/in", "@/x").refused("--tag", "replaced");
    run(new Tagged(), "-Dhow=unbound", "@/in", "@/x").refused("NeedsTable.table");
    assertThat(lines(new Tagged(), "-Dhow=chain", "@/in")).containsExactly("x\tunset");
  }

  @Test
  void groupsThatHashingWouldScatterAreRefused() throws IOException {
    String grouping =
        "-Dmapreduce.job.output.group.comparator.class="
            + TotalOrderTest.SameLetter.class.getName();
    run(echo().reducers(3), grouping, "@/in", "@/x")
        .refused("grouping comparator", "HashPartitioner");
    assertThat(lines(echo().reducers(1), grouping, "@/in")).containsExactly("x");
    assertThat(lines(echo().reducers(3).partitioner(HashPartitioner.class), grouping, "@/in"))
        .containsExactly("x");
  }

  @Test
  void valuesWithoutTextAreNeverWritten() {
    run(
            JobSpec.named("t")
                .mapper(Numbers.class, NullWritable.class, ArrayPrimitiveWritable.class),
            "@/in",
            "@/x")
        .refused("ArrayPrimitiveWritable has no toString()");
    run(JobSpec.named("t").mapper(Numbers.class, NullWritable.class, Writable.class), "@/in", "@/x")
        .failed("ArrayPrimitiveWritable has no toString()");
  }

  @Test
  void theOtherChecksThatConfigureSpares() {
    run(job(TakesPairs.class), "@/in", "@/x").refused("takes <Text, Text>", "<LongWritable, Text>");
    run(echo().combiner(Reducer.class), "@/in", "@/x").refused("no reducer", "would never run");
    run(
            JobSpec.named("t")
                .mapper(Echo.class, Text.class, String.class)
                .outputFormat(SequenceFileOutputFormat.class),
            "@/in",
            "@/x")
        .refused("cannot serialise java.lang.String");
    run(
            JobSpec.named("t").mapper(Echo.class, Text.class, Writable.class).reducers(1),
            "@/in",
            "@/x")
        .refused("cannot create");
    run(
            JobSpec.named("t")
                .mapper(Echo.class, TotalOrderPropertyTest.Composite.class, Text.class)
                .partitioner(HashPartitioner.class)
                .reducers(2),
            "@/in",
            "@/x")
        .refused("hashCode");
  }

  @Test
  void aParameterIsNoReasonForACharsetThatTheFormatIgnores() {
    run(
            new Tagged(),
            "-Dmapreduce.job.inputformat.class=" + InputFormatTest.SplitNames.class.getName(),
            "--charset",
            "GBK",
            "@/in",
            "@/x")
        .refused("would ignore the charset");
  }

  @Test
  void hadoopsOwnCodeCanReadTheSplitSize() throws IOException {
    write("in/a", FileInputFormat.SPLIT_MAXSIZE);
    JobSpec spec =
        job(DriverTest.Lookup.class)
            .combineSmallFiles()
            .maxSplitSize("64m")
            .configure(job -> assertThat(FileInputFormat.getMaxSplitSize(job)).isEqualTo(64 << 20));
    assertThat(lines(spec, "@/in")).containsExactly("67108864");
  }
}
