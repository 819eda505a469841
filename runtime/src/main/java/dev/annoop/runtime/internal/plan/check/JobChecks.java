package dev.annoop.runtime.internal.plan.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.OutputRules;
import dev.annoop.runtime.internal.format.TextRecords;
import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.input.InputSpec;
import dev.annoop.runtime.internal.input.codec.Codecs;
import dev.annoop.runtime.internal.input.source.InputFormatSource;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.write.PartFileFormat;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/**
 * The compiler's checks, made again on the settled job: {@code @Configure}, {@code -D} or a
 * hand-written driver may have set what it could not see.
 */
public final class JobChecks {
  private JobChecks() {}

  public static void input(InputSpec input, boolean sideText) throws Refusal {
    Source source = input.source();
    if (MultithreadedMapper.class.isAssignableFrom(input.mapper) && input.givesPlainTypes()) {
      throw new Refusal(
          "MultithreadedMapper cannot copy rows or plain types to its threads. Take Writables, or"
              + " run more tasks with a smaller split size.");
    }
    if (source.isStepOutput()) {
      return;
    }
    // A named format decodes for itself, so another charset can be meant only for side files.
    if (source instanceof InputFormatSource
        && !TextEncoding.of(input.charset).isUtf8()
        && (((InputFormatSource) source).decodesLines() || !sideText)) {
      throw Refusal.of(
          "%s decodes its input itself, and would ignore the charset %s.", source, input.charset);
    }
    if (source instanceof InputFormatSource
        && ((InputFormatSource) source).makesOwnSplits()
        && input.badFiles.isOn()) {
      throw Refusal.of(
          "%s makes its own splits, so a bad file cannot be told from the others in its split."
              + " Leave out --skip-bad-files.",
          source);
    }

    Class<?> key = input.plainKey || input.plainValue ? null : source.keyOfLines();
    for (Class<?> owner = input.mapper;
        key != null && owner != null;
        owner = owner.getSuperclass()) {
      Map<Boolean, List<Method>> byBridge =
          Arrays.stream(owner.getDeclaredMethods())
              .filter(method -> method.getName().equals("map") && method.getParameterCount() > 2)
              .collect(Collectors.partitioningBy(Method::isBridge));
      List<Class<?>[]> maps =
          requireNonNull(byBridge.get(false)).stream()
              .map(Method::getParameterTypes)
              .collect(toList());
      if (maps.stream()
          .anyMatch(
              takes -> takes[0].isAssignableFrom(key) && takes[1].isAssignableFrom(Text.class))) {
        return;
      }
      // A bridge shows that one of them is an override, and no helper.
      if (!maps.isEmpty() && !requireNonNull(byBridge.get(true)).isEmpty()) {
        throw Refusal.of(
            "%s takes <%s, %s>, but lines come as <%s, Text>. Take those, or set an input format.",
            input.mapper.getName(),
            maps.get(0)[0].getSimpleName(),
            maps.get(0)[1].getSimpleName(),
            key.getSimpleName());
      }
    }
  }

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
        Refusal.ifPresent("%s", TextRecords.fault(type));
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
      FileFormat.of(output.rows.format, conf).checkCodec(FileFormat.codecName(codec));
      return;
    }
    // Annoop's own text formats write zstd without Hadoop's native library.
    boolean own =
        codec.endsWith(".ZStandardCodec")
            && (output.format == TextOutputFormat.class
                || PartFileFormat.class.isAssignableFrom(output.format));
    if (!own && !codec.isEmpty() && conf.getClassByNameOrNull(codec) != null) {
      codecs.checkUsable(Classes.instance(codec, conf), "compress the output");
    }
  }
}
