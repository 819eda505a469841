package dev.annoop.runtime.output;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Codecs;
import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.Serial;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/** Internal: puts Annoop's text formats wherever a job would use {@link TextOutputFormat}. */
public final class OutputFormats {
  private static final String TEXT = TextOutputFormat.class.getName();

  private static final ClassValue<Boolean> HAS_TEXT =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Classes.overrides(type, "toString");
        }
      };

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
    checkTypes(job, conf.get(key, TEXT), delimited);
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

    // A cluster's tasks may have codecs that the client lacks.
    if (FileOutputFormat.getCompressOutput(job) && Runner.isLocal(conf)) {
      Class<? extends CompressionCodec> codec =
          FileOutputFormat.getOutputCompressorClass(job, GzipCodec.class);
      new Codecs(conf).checkUsable(ReflectionUtils.newInstance(codec, conf), "compress the output");
    }
  }

  /** What the compiler checks, unless a {@code @Configure} method may have changed the format. */
  private static void checkTypes(Job job, String format, boolean delimited) throws Refusal {
    for (Class<?> type : Arrays.asList(job.getOutputKeyClass(), job.getOutputValueClass())) {
      if (type == Object.class || (Modifier.isAbstract(type.getModifiers()) && !type.isArray())) {
        continue;
      }
      if (format.equals(SequenceFileOutputFormat.class.getName())) {
        Serial.check(job.getConfiguration(), type);
      }
      boolean columns =
          Iterable.class.isAssignableFrom(type)
              || ArrayWritable.class.isAssignableFrom(type)
              || type == byte[].class;
      Optional<String> fault = textFault(type);
      if (format.equals(TEXT) && !(delimited && columns) && fault.isPresent()) {
        throw new Refusal(fault.get());
      }
    }
  }

  /** Why values of this class cannot be written as text. */
  static Optional<String> textFault(Class<?> type) {
    return HAS_TEXT.get(type)
        ? Optional.empty()
        : Optional.of(
            type.getTypeName()
                + " has no toString(), so the output would hold text such as Foo@1b6d3586. Add one,"
                + " or use another output format.");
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
