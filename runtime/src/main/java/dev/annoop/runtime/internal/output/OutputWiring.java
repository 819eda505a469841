package dev.annoop.runtime.internal.output;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.job.TaskPlan;
import dev.annoop.runtime.internal.output.commit.NamedOutputs;
import dev.annoop.runtime.internal.output.commit.PublishingFormat;
import dev.annoop.runtime.internal.output.commit.Staging;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.output.write.PartFileFormat;
import dev.annoop.runtime.internal.output.write.RowOutputFormat;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.output.DelimitedOutputFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;

/** Writes Hadoop's keys for the formats and the committer of a job's output. */
public final class OutputWiring {
  private static final Pattern RENAMES_ATOMICALLY = Pattern.compile("file|hdfs|s?webhdfs|viewfs");
  private static final String NAMED_FORMATS =
      "^mapreduce\\.multipleoutputs\\.namedOutput\\..*\\.format$";
  private static final String MAPRED_NAMED_FORMATS = "^mo\\.namedOutput\\..*\\.format$";

  private final OutputSpec output;
  private final Job job;
  private final Configuration conf;
  private final TaskPlan.Builder tasks;

  public OutputWiring(OutputSpec output, Job job, TaskPlan.Builder tasks) {
    this.output = output;
    this.job = job;
    this.conf = job.getConfiguration();
    this.tasks = tasks;
    job.setOutputKeyClass(output.key);
    job.setOutputValueClass(output.value);
  }

  /** For a job that must write nothing. */
  public void dropNamedOutputs(Class<?> noRecords) {
    conf.getValByRegex(NAMED_FORMATS).keySet().forEach(key -> tasks.replace(conf, key, noRecords));
    conf.getValByRegex(MAPRED_NAMED_FORMATS)
        .keySet()
        .forEach(
            key -> tasks.replace(conf, key, org.apache.hadoop.mapred.lib.NullOutputFormat.class));
  }

  public void writeTo(Destination destination) throws IOException {
    // A file with no run id in its name must be renamed when it is published: on S3, a copy.
    if (destination.mode.keepsRows()) {
      HadoopKeys.suggest(
          conf, HadoopKeys.BASE_NAME, "part-" + WorkFolder.idOf(new Path(destination.workFolder)));
    }
    format();
    namedOutputs();
    committer(new Path(destination.workFolder).getParent());
  }

  private String formatKey() {
    return output.lazy ? LazyOutputFormat.OUTPUT_FORMAT : MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR;
  }

  private void format() {
    Class<?> lines = output.delimited ? DelimitedOutputFormat.class : PartFileFormat.Plain.class;
    Class<?> text = output.rows != null ? RowOutputFormat.class : lines;

    conf.set(
        formatKey(), (output.format == TextOutputFormat.class ? text : output.format).getName());
    if (output.step != null) {
      conf.set(HadoopKeys.BASE_NAME, "part");
    }
    if (output.codec != null) {
      FileOutputFormat.setCompressOutput(job, !output.codec.isEmpty());
      if (!output.codec.isEmpty()) {
        conf.set(FileOutputFormat.COMPRESS_CODEC, output.codec);
        HadoopKeys.suggest(
            conf, FileOutputFormat.COMPRESS_TYPE, SequenceFile.CompressionType.BLOCK.name());
      }
    }
  }

  private void namedOutputs() throws Refusal {
    if (!output.partitionBy.isEmpty()
        && !conf.getValByRegex(NAMED_FORMATS + "|" + MAPRED_NAMED_FORMATS).isEmpty()) {
      throw new Refusal(
          "Named outputs would lie among the partitions of @PartitionBy. Use @SideOutput fields.");
    }
    List<String> formats = new ArrayList<>();
    for (Map.Entry<String, String> named : conf.getValByRegex(NAMED_FORMATS).entrySet()) {
      Class<?> lines =
          output.delimited ? PartFileFormat.Headerless.class : PartFileFormat.Plain.class;
      String format =
          named.getValue().equals(TextOutputFormat.class.getName())
              ? lines.getName()
              : named.getValue();
      if (!formats.contains(format)) {
        formats.add(format);
      }
      if (formats.size() > NamedOutputs.SLOTS.size()) {
        throw Refusal.of(
            "The named outputs have more than %s format classes. Let some share one.",
            NamedOutputs.SLOTS.size());
      }
      String slot = NamedOutputs.SLOTS.get(formats.indexOf(format)).getName();
      tasks.replaced.put(slot, format);
      conf.set(named.getKey(), slot);
    }
    conf.getValByRegex(MAPRED_NAMED_FORMATS)
        .keySet()
        .forEach(key -> tasks.replace(conf, key, NamedOutputs.Mapred.class));
  }

  private void committer(Path folder) throws IOException {
    FileOutputFormat.setOutputPath(job, folder);
    // Inside a lazy format, so that the writer sees what setup() has changed.
    tasks.replaced.put(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, conf.get(formatKey()));
    conf.set(formatKey(), PublishingFormat.class.getName());
    tasks.replace(conf, PathOutputCommitterFactory.COMMITTER_FACTORY_CLASS, Staging.class);
    if (RENAMES_ATOMICALLY.matcher(folder.toUri().getScheme()).matches()) {
      // Version 2 keeps the files of an attempt that dies while it commits.
      HadoopKeys.suggest(conf, FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, "1");
    }
    TokenCache.obtainTokensForNamenodes(job.getCredentials(), new Path[] {folder}, conf);
  }
}
