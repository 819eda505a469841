package dev.annoop.testjobs;

import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.fields.SideFile;
import dev.annoop.runtime.output.DelimitedOutputFormat;
import java.io.IOException;
import java.util.Set;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/**
 * A driver written by hand with the names of version 0.1.0, each in the package that it had there.
 */
public final class HandWritten extends JobDriver {
  static final class Keep extends Mapper<LongWritable, Text, Text, LongWritable> {
    int minLength = 1;
    Set<String> stopWords = Set.of();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.getLength() >= minLength && !stopWords.contains(line.toString())) {
        context.write(line, new LongWritable(1));
      }
    }
  }

  public static void main(String[] args) {
    System.exit(new HandWritten().run(args));
  }

  @Override
  public JobSpec define() {
    JobSpec spec =
        JobSpec.named("hand-written")
            .description("Counts lines.")
            .mapper(Keep.class, Text.class, LongWritable.class);
    spec.combiner(LongSumReducer.class);
    return spec.reducer(LongSumReducer.class, Text.class, LongWritable.class)
        .outputFormat(DelimitedOutputFormat.class)
        .combineSmallFiles()
        .totalOrder()
        .samples(1000)
        .delimiter("----")
        .field(
            Keep.class,
            Option.param("min-length", int.class).describedAs("Leave out shorter lines."),
            (mapper, value) -> mapper.minLength = value)
        .field(
            Keep.class,
            Option.cacheFile("stop-words", SideFile.SET).required(),
            (mapper, value) -> mapper.stopWords = value)
        .configure(job -> job.setNumReduceTasks(2));
  }
}
