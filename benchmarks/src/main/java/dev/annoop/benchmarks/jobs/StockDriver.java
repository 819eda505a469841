package dev.annoop.benchmarks.jobs;

import dev.annoop.benchmarks.stock.CombinedPairs;
import dev.annoop.benchmarks.stock.StockJoin;
import dev.annoop.benchmarks.stock.StockSessions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.InputSampler;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.GroupReadSupport;

/** The hand-tuned drivers that Annoop is measured against: {@code JOB INPUT OUTPUT}. */
public final class StockDriver extends Configured implements Tool {
  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new StockDriver(), args));
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = Job.getInstance(getConf());
    Configuration conf = job.getConfiguration();
    job.setJarByClass(StockDriver.class);
    conf.setInt("mapreduce.local.map.tasks.maximum", 2);
    conf.setInt("mapreduce.local.reduce.tasks.maximum", 2);
    // Otherwise the client sleeps up to five seconds past the job's end.
    conf.setInt("mapreduce.client.completion.pollinterval", 20);
    conf.setInt("io.file.buffer.size", 64 * 1024);
    FileInputFormat.addInputPath(job, new Path(args[1]));
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    job.setOutputKeyClass(Text.class);
    switch (args[0]) {
      case "count" -> count(job);
      case "parquet" -> {
        count(job);
        parquet(job);
      }
      case "words" -> words(job);
      case "sessions" -> {
        shuffleInMemory(job, 160);
        StockSessions.wire(job);
      }
      case "join" -> {
        shuffleInMemory(job, 160);
        StockJoin.wire(job, new Path(conf.get("users")));
      }
      default -> sort(job, new Path(conf.get("hadoop.tmp.dir"), "split-points"));
    }
    return job.waitForCompletion(false) ? 0 : 1;
  }

  /** The harness sets the split size, to make two splits. */
  private static void count(Job job) {
    job.setInputFormatClass(CombineTextInputFormat.class);
    FileInputFormat.setInputDirRecursive(job, true);
    job.getConfiguration().setInt(FileInputFormat.LIST_STATUS_NUM_THREADS, 4);
    job.setMapperClass(CountPrefixesMapper.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputValueClass(LongWritable.class);
  }

  /** Two splits, by the harness's split size, and a buffer that holds one's output. */
  private static void shuffleInMemory(Job job, int megabytes) {
    job.setInputFormatClass(CombineTextInputFormat.class);
    job.getConfiguration().setInt(MRJobConfig.IO_SORT_MB, megabytes);
    job.getConfiguration().setFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, 1);
    job.getConfiguration().setFloat(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 0.5f);
  }

  private static void words(Job job) {
    shuffleInMemory(job, 400);
    job.setMapperClass(CountWordsMapper.class);
    job.setCombinerClass(IntSumReducer.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputValueClass(IntWritable.class);
  }

  private static void parquet(Job job) {
    job.setInputFormatClass(ParquetInputFormat.class);
    job.setMapperClass(CountParquet.Groups.class);
    ParquetInputFormat.setReadSupportClass(job, GroupReadSupport.class);
    job.getConfiguration()
        .set(
            ReadSupport.PARQUET_READ_SCHEMA,
            "message request { optional binary status (STRING); }");
    // Each file is a task, and each task clears its whole buffer.
    job.getConfiguration().setInt(MRJobConfig.IO_SORT_MB, 1);
  }

  private static void sort(Job job, Path splitPoints) throws Exception {
    shuffleInMemory(job, 160);
    job.setInputFormatClass(CombinedPairs.class);
    job.setOutputValueClass(Text.class);
    job.setPartitionerClass(TotalOrderPartitioner.class);

    TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), splitPoints);
    InputSampler.writePartitionFile(job, new InputSampler.RandomSampler<Text, Text>(0.001, 1000));
  }
}
