package dev.annoop.runtime.internal.plan.check;

import dev.annoop.internal.OutputRules;
import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.compression.Compression;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.format.text.RowBuffer;
import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.write.PartFileFormat;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/**
 * The compiler's checks, made again on the settled job: {@code @Configure}, {@code -D} or a
 * hand-written driver may have set what it could not see.
 */
public final class JobChecks {
  private JobChecks() {}

  public static void outputs(ResolvedJob spec, Job job, Codecs codecs) throws IOException {
    for (OutputSpec side : spec.sideOutputs()) {
      if (!OutputRules.isFreeSideName(side.name)) {
        throw new Refusal("'" + side.name + "' cannot be the name of a side output.");
      }
    }
    for (OutputSpec output : spec.outputs) {
      if (output.step != null) {
        ShuffleChecks.checkSerializable(output.step.key, job.getConfiguration());
        ShuffleChecks.checkSerializable(output.step.value, job.getConfiguration());
      } else {
        output(output, job, codecs);
      }
    }
  }

  private static void output(OutputSpec output, Job job, Codecs codecs) throws IOException {
    Configuration conf = job.getConfiguration();
    RowChecks.output(output);
    for (Class<?> type : Arrays.asList(output.key, output.value)) {
      if (output.rows != null
          || type == Object.class
          || (Modifier.isAbstract(type.getModifiers()) && !type.isArray())) {
        continue;
      }
      if (output.format == SequenceFileOutputFormat.class) {
        SerDe.check(conf, type);
      }
      boolean columns =
          Iterable.class.isAssignableFrom(type)
              || ArrayWritable.class.isAssignableFrom(type)
              || type == byte[].class;
      if (output.format == TextOutputFormat.class && !(output.delimited && columns)) {
        Refusal.ifPresent("%s", RowBuffer.fault(type));
      }
    }
    if (output.delimited) {
      Refusal.ifPresent(
          "The delimiter %s.", OutputRules.delimiterFault(output.delimiter, output.quote));
      Refusal.ifPresent(
          "The line end %s.", OutputRules.delimiterFault(output.lineEnd, output.quote));
    }
    String configured =
        FileOutputFormat.getCompressOutput(job)
            ? conf.getTrimmed(FileOutputFormat.COMPRESS_CODEC, "")
            : "";
    String codec = output.codec != null ? output.codec : configured;
    if (output.rows != null && output.rows.isBinary()) {
      Formats.of(output.rows.format, conf).writing(conf).checkCodec(codec);
      return;
    }
    // Annoop's own text formats write zstd without Hadoop's native library.
    boolean own =
        Compression.writesInPlaceOf(codec)
            && (output.format == TextOutputFormat.class
                || PartFileFormat.class.isAssignableFrom(output.format));
    if (!own && !codec.isEmpty() && conf.getClassByNameOrNull(codec) != null) {
      codecs.checkUsable(Classes.instance(codec, conf), "compress the output");
    }
  }
}
