package dev.annoop.testjobs;

import dev.annoop.CacheFile;
import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputDelimiter;
import dev.annoop.TotalOrder;
import java.io.DataInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * A plain sort with combined input, a side file and delimited output, which misbehaves on request.
 * Its output does not depend on the fault.
 */
@CombineSmallFiles(maxSplitSize = "30k")
@TotalOrder
@OutputDelimiter(",")
@MapReduceJob(inputFormat = KeyValueTextInputFormat.class, reducers = 2)
final class Faulty {
  private Faulty() {}

  private static boolean isFirstAttempt(Configuration conf) {
    return conf.get(MRJobConfig.TASK_ATTEMPT_ID).endsWith("_0");
  }

  /** Notes the event for the test, then throws in even tasks and halts the JVM in odd ones. */
  private static void die(Configuration conf) throws IOException {
    note(conf);
    if (taskNumber(conf) % 2 == 1) {
      Runtime.getRuntime().halt(1);
    }
    throw new IllegalStateException("dying as told");
  }

  private static int taskNumber(Configuration conf) {
    return TaskAttemptID.forName(conf.get(MRJobConfig.TASK_ATTEMPT_ID)).getTaskID().getId();
  }

  private static void note(Configuration conf) throws IOException {
    Files.writeString(Path.of(conf.get("notes"), conf.get(MRJobConfig.TASK_ATTEMPT_ID)), "");
  }

  /** A plain sort has no reducer to misbehave in, but its values are read in reduce tasks. */
  static final class Row extends Text implements Configurable {
    private Configuration conf;
    private int read;

    @Override
    public void setConf(Configuration conf) {
      this.conf = conf;
    }

    @Override
    public Configuration getConf() {
      return conf;
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      super.readFields(in);
      if (++read == 2000 && conf.get("fault", "").equals("die") && isFirstAttempt(conf)) {
        die(conf);
      }
    }
  }

  static final class Label extends Mapper<Text, Text, Text, Row> {
    private static int records;

    @CacheFile Map<String, String> labels;
    private final Row row = new Row();

    @Override
    protected void map(Text key, Text value, Context context)
        throws IOException, InterruptedException {
      if (++records == 500) {
        // The mapper of each file has an attempt id of its own; the work folder has the task's.
        Configuration conf = new Configuration(context.getConfiguration());
        conf.set(
            MRJobConfig.TASK_ATTEMPT_ID, FileOutputFormat.getWorkOutputPath(context).getName());
        misbehave(conf, context.getJobName().contains("sampling"));
      }
      row.set(labels.getOrDefault(key.toString(), "none") + " " + value);
      context.write(key, row);
    }

    private static void misbehave(Configuration conf, boolean sampling)
        throws IOException, InterruptedException {
      String fault = conf.get("fault", "");
      if (fault.equals("die") && isFirstAttempt(conf)) {
        die(conf);
      }
      boolean straggles =
          fault.equals("straggle") && !sampling && isFirstAttempt(conf) && taskNumber(conf) == 0;
      if (straggles || fault.equals(sampling ? "pause-sampling" : "pause")) {
        note(conf);
        while (Files.isDirectory(Path.of(conf.get("notes")))
            && !Files.exists(Path.of(conf.get("notes"), "resume"))) {
          Thread.sleep(50);
        }
      }
    }
  }
}
