package dev.annoop.runtime.output;

import dev.annoop.runtime.common.Codecs;
import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/** Internal: puts Annoop's text formats wherever a job would use {@link TextOutputFormat}. */
public final class OutputFormats {
  private static final String TEXT = TextOutputFormat.class.getName();

  private OutputFormats() {}

  public static void install(Job job) throws IOException {
    Configuration conf = job.getConfiguration();
    String delimiter = ConfText.get(conf, Keys.DELIMITER);
    boolean delimited = delimiter != null;
    if (delimiter != null) {
      checkMark(conf, "delimiter", delimiter);
      checkMark(conf, "line end", ConfText.get(conf, Keys.LINE_END, "\n"));
    }

    String key = MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR;
    if (LazyOutputFormat.class.getName().equals(conf.get(key))) {
      key = LazyOutputFormat.OUTPUT_FORMAT;
    }
    if (conf.get(key, TEXT).equals(TEXT)) {
      conf.set(key, (delimited ? DelimitedOutputFormat.class : PlainTextFormat.class).getName());
      ConfText.protect(conf, Keys.TEXT_SEPARATOR);
    }
    conf.getValByRegex(Keys.NAMED_OUTPUT_FORMATS)
        .forEach(
            (named, format) -> {
              if (format.equals(TEXT)) {
                conf.set(
                    named,
                    (delimited ? DelimitedOutputFormat.Headless.class : PlainTextFormat.class)
                        .getName());
              }
            });

    if (FileOutputFormat.getCompressOutput(job)) {
      Class<? extends CompressionCodec> codec =
          FileOutputFormat.getOutputCompressorClass(job, GzipCodec.class);
      new Codecs(conf).checkUsable(ReflectionUtils.newInstance(codec, conf), "compress the output");
    }
  }

  private static void checkMark(Configuration conf, String what, String mark) throws Refusal {
    if (mark.isEmpty()) {
      throw new Refusal("The " + what + " is empty.");
    }
    if (mark.startsWith("\"") && conf.getBoolean(Keys.QUOTE, true)) {
      throw new Refusal(
          "The "
              + what
              + " starts with a quote, which a reader could not tell from a quoted field. Set quote"
              + " = false.");
    }
  }
}
