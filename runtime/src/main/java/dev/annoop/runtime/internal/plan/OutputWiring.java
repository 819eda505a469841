package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.commit.NamedOutputs;
import dev.annoop.runtime.internal.commit.PublishingFormat;
import dev.annoop.runtime.internal.commit.Staging;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.sample.Sampler;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.write.HeadlessFormat;
import dev.annoop.runtime.internal.write.PlainTextFormat;
import dev.annoop.runtime.internal.write.RowOutputFormat;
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
final class OutputWiring {
  private static final Pattern RENAMES_ATOMICALLY = Pattern.compile("file|hdfs|s?webhdfs|viewfs");
  private static final String NAMED_FORMATS =
      "^mapreduce\\.multipleoutputs\\.namedOutput\\..*\\.format$";
  private static final String MAPRED_NAMED_FORMATS = "^mo\\.namedOutput\\..*\\.format$";

  private final OutputSpec output;
  private final Job job;
  private final Configuration conf;
  private final StandIns standIns;

  OutputWiring(OutputSpec output, Job job, StandIns standIns) {
    this.output = output;
    this.job = job;
    this.conf = job.getConfiguration();
    this.standIns = standIns;
    job.setOutputKeyClass(output.key);
    job.setOutputValueClass(output.value);
  }

  /** For a job that must write nothing. */
  void dropNamedOutputs() {
    conf.getValByRegex(NAMED_FORMATS)
        .keySet()
        .forEach(key -> standIns.replace(key, Sampler.NoRecords.class));
    conf.getValByRegex(MAPRED_NAMED_FORMATS)
        .keySet()
        .forEach(key -> standIns.replace(key, org.apache.hadoop.mapred.lib.NullOutputFormat.class));
  }

  void writeTo(Path folder) throws IOException {
    format();
    namedOutputs();
    committer(folder);
  }

  private String formatKey() {
    return output.lazy ? LazyOutputFormat.OUTPUT_FORMAT : MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR;
  }

  private void format() {
    Class<?> text =
        output.rows != null
            ? RowOutputFormat.class
            : output.delimited ? DelimitedOutputFormat.class : PlainTextFormat.class;

    conf.set(
        formatKey(), (output.format == TextOutputFormat.class ? text : output.format).getName());
    if (output.step != null) {
      conf.set(Settings.BASE_NAME, "part");
    }
    if (output.codec != null) {
      FileOutputFormat.setCompressOutput(job, !output.codec.isEmpty());
      if (!output.codec.isEmpty()) {
        conf.set(FileOutputFormat.COMPRESS_CODEC, output.codec);
        HadoopOptions.suggest(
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
      String format =
          named.getValue().equals(TextOutputFormat.class.getName())
              ? (output.delimited ? HeadlessFormat.class : PlainTextFormat.class).getName()
              : named.getValue();
      if (!formats.contains(format)) {
        formats.add(format);
      }
      if (formats.size() > NamedOutputs.SLOTS.size()) {
        throw new Refusal(
            "The named outputs have more than "
                + NamedOutputs.SLOTS.size()
                + " format classes. Let some share one.");
      }
      String slot = NamedOutputs.SLOTS.get(formats.indexOf(format)).getName();
      standIns.remember(slot, format);
      conf.set(named.getKey(), slot);
    }
    conf.getValByRegex(MAPRED_NAMED_FORMATS)
        .keySet()
        .forEach(key -> standIns.replace(key, NamedOutputs.Mapred.class));
  }

  private void committer(Path folder) throws IOException {
    FileOutputFormat.setOutputPath(job, folder);
    // Inside a lazy format, so that the writer sees what setup() has changed.
    standIns.remember(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, conf.get(formatKey()));
    conf.set(formatKey(), PublishingFormat.class.getName());
    standIns.replace(PathOutputCommitterFactory.COMMITTER_FACTORY_CLASS, Staging.class);
    if (RENAMES_ATOMICALLY.matcher(folder.toUri().getScheme()).matches()) {
      // Version 2 keeps the files of an attempt that dies while it commits.
      HadoopOptions.suggest(conf, FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, "1");
    }
    TokenCache.obtainTokensForNamenodes(job.getCredentials(), new Path[] {folder}, conf);
  }
}
