package dev.annoop.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.output.DelimitedOutputFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Writes {@code Text} and {@code LongWritable} records to a local file, with quoting on and with
 * stock Hadoop.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(2)
public class TextOutput {
  private static final int RECORDS = 1 << 20;
  private static final int DISTINCT = 1 << 12;

  @Param({"stock", "annoop"})
  public String side = "";

  @Param({"8", "100"})
  public int textBytes;

  private final Text[] keys = new Text[DISTINCT];
  private final LongWritable[] values = new LongWritable[DISTINCT];
  private TaskAttemptContext task;

  @Setup
  public void makeRecords() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < DISTINCT; i++) {
      keys[i] =
          new Text(
              random
                  .ints(textBytes / 2 + (long) random.nextInt(textBytes + 1), 'a', 'z' + 1)
                  .mapToObj(Character::toString)
                  .collect(joining()));
      values[i] = new LongWritable(random.nextInt(1_000_000));
    }
    Job job = Job.getInstance();
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(folder().toUri()));
    task =
        new TaskAttemptContextImpl(
            job.getConfiguration(), new TaskAttemptID("0", 0, TaskType.REDUCE, 0, 0));
  }

  private Path folder() {
    return LocalRuns.output("text-" + side + "-" + textBytes);
  }

  @Setup(Level.Invocation)
  public void removeFile() {
    FileUtil.fullyDelete(folder().toFile());
  }

  @Benchmark
  @OperationsPerInvocation(RECORDS)
  public void write() throws IOException, InterruptedException {
    OutputFormat<Text, LongWritable> format =
        side.equals("stock") ? new TextOutputFormat<>() : new DelimitedOutputFormat<>();
    RecordWriter<Text, LongWritable> writer = format.getRecordWriter(task);
    for (int i = 0; i < RECORDS; i++) {
      writer.write(keys[i % DISTINCT], values[i % DISTINCT]);
    }
    writer.close(task);
  }

  static void compare() throws RunnerException, IOException {
    Map<String, RunResult> results = new HashMap<>();
    for (RunResult result :
        new Runner(
                new OptionsBuilder()
                    .include(TextOutput.class.getName())
                    .verbosity(VerboseMode.SILENT)
                    .shouldFailOnError(true)
                    .build())
            .run()) {
      results.put(
          result.getParams().getParam("side") + "-" + result.getParams().getParam("textBytes"),
          result);
    }
    for (int bytes : new int[] {8, 100}) {
      Race.checkAgree(-1L, Files.mismatch(written("stock-" + bytes), written("annoop-" + bytes)));
      double stock = median(requireNonNull(results.get("stock-" + bytes)));
      double annoop = median(requireNonNull(results.get("annoop-" + bytes)));
      System.out.printf(
          Locale.ROOT,
          "%-52s stock %5.0f ns  Annoop %5.0f ns  %5.2fx as fast%n",
          "Write a record, " + bytes + " bytes of text",
          stock,
          annoop,
          stock / annoop);
    }
  }

  private static double median(RunResult result) {
    return result.getPrimaryResult().getStatistics().getPercentile(50);
  }

  private static Path written(String run) throws IOException {
    return Inputs.files(LocalRuns.output("text-" + run)).stream()
        .filter(file -> file.endsWith("part-r-00000"))
        .findFirst()
        .orElseThrow();
  }
}
