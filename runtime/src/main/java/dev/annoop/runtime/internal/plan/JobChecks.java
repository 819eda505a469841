package dev.annoop.runtime.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.OutputRules;
import dev.annoop.runtime.internal.bytes.Codecs;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.hadoop.Serial;
import dev.annoop.runtime.internal.records.FormatInput;
import dev.annoop.runtime.internal.records.InputKind;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.spec.RecordType;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.spec.Spec;
import dev.annoop.runtime.internal.spec.StepRecords;
import dev.annoop.runtime.internal.table.BinaryRows;
import dev.annoop.runtime.internal.text.TextEncoding;
import dev.annoop.runtime.internal.write.TextFileFormat;
import dev.annoop.runtime.internal.write.TextForms;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/**
 * The compiler's checks, made again on the settled job: {@code @Configure}, {@code -D} or a
 * hand-written driver may have set what it could not see.
 */
final class JobChecks {
  private JobChecks() {}

  static void input(InputSpec input, InputKind kind, boolean sideText, Configuration conf)
      throws Refusal {
    if (MultithreadedMapper.class.isAssignableFrom(input.mapper) && input.givesPlainTypes()) {
      throw new Refusal(
          "MultithreadedMapper cannot copy rows or plain types to its threads. Take Writables, or"
              + " run more tasks with a smaller split size.");
    }
    if (input.step != null) {
      passedOn(input.step, conf);
      return;
    }
    // A named format decodes for itself, so another charset can be meant only for side files.
    if (kind instanceof FormatInput
        && !TextEncoding.of(input.charset).isUtf8()
        && (((FormatInput) kind).decodesLines() || !sideText)) {
      throw new Refusal(
          kind + " decodes its input itself, and would ignore the charset " + input.charset + ".");
    }
    if (kind instanceof FormatInput
        && ((FormatInput) kind).makesOwnSplits()
        && input.badFiles.isOn()) {
      throw new Refusal(
          kind
              + " makes its own splits, so a bad file cannot be told from the others in its split."
              + " Leave out --skip-bad-files.");
    }
    RowChecks.input(input, kind);
    Class<?> key = input.plainKey || input.plainValue ? null : kind.keyOfLines();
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
        throw new Refusal(
            input.mapper.getName()
                + " takes <"
                + maps.get(0)[0].getSimpleName()
                + ", "
                + maps.get(0)[1].getSimpleName()
                + ">, but lines come as <"
                + key.getSimpleName()
                + ", Text>. Take those, or set an input format.");
      }
    }
  }

  /** With {@code countOpen}, nothing but the lack of a reducer can have made the job map-only. */
  static void shuffle(ShuffleSpec shuffle, int reducers, boolean countOpen, Configuration conf)
      throws IOException {
    if (reducers == 0) {
      mapOnly(shuffle, countOpen);
      return;
    }
    if (!shuffle.plainKey) {
      shuffled(shuffle.key, conf);
    }
    if (!shuffle.plainValue) {
      shuffled(shuffle.value, conf);
    }
    if (shuffle.held != null) {
      join(shuffle, shuffle.held, conf);
    }
    RowChecks.shuffle(shuffle, conf);
    if (!shuffle.plainKey
        && shuffle.sortComparator == null
        && !WritableComparable.class.isAssignableFrom(shuffle.key)) {
      throw new Refusal(
          "Hadoop cannot sort keys of "
              + shuffle.key.getName()
              + ". Implement WritableComparable, or name a sortComparator.");
    }
    Class<?> partitioner = shuffle.partitioner;
    if (shuffle.totalOrder && partitioner != null) {
      throw new Refusal(
          "@TotalOrder brings its own partitioner, so the job cannot use "
              + partitioner.getName()
              + ".");
    }
    if (shuffle.totalOrder || reducers == 1) {
      return;
    }
    if (shuffle.hashes() && !shuffle.hashesBytes() && !Classes.overrides(shuffle.key, "hashCode")) {
      throw new Refusal(
          shuffle.key.getName()
              + " has no hashCode(), so equal keys would reach different reducers. Add one, or use"
              + " one reducer.");
    }
    if (partitioner == null && shuffle.groupsByComparator()) {
      throw new Refusal(
          "The job has a "
              + (shuffle.held == null ? "grouping" : "sort")
              + " comparator but no partitioner, so the keys of one group may reach different"
              + " reducers. Name one; HashPartitioner if the key's hashCode() goes by the group.");
    }
  }

  private static void join(ShuffleSpec shuffle, RecordType held, Configuration conf)
      throws Refusal {
    if (!held.plain) {
      shuffled(held.type, conf);
    }
    if (shuffle.combiner != null || shuffle.groupingComparator != null) {
      throw new Refusal("A join cannot have a combiner or a grouping comparator.");
    }
  }

  private static void passedOn(StepRecords records, Configuration conf) throws Refusal {
    for (RecordType side : Arrays.asList(records.key, records.value)) {
      if (!side.plain) {
        shuffled(side.type, conf);
      }
    }
  }

  private static void mapOnly(ShuffleSpec shuffle, boolean countOpen) throws Refusal {
    if (shuffle.held != null) {
      throw new Refusal("A join needs at least one reducer.");
    }
    if (shuffle.totalOrder || shuffle.sortValues != null) {
      throw new Refusal(
          (shuffle.totalOrder ? "@TotalOrder" : "@SortValues") + " needs at least one reducer.");
    }
    for (Class<?> part :
        Arrays.asList(
            shuffle.combiner,
            shuffle.partitioner,
            shuffle.sortComparator,
            shuffle.groupingComparator)) {
      if (part != null && countOpen) {
        throw new Refusal(
            "The job has no reducer, so "
                + part.getName()
                + " would never run. Remove it, or give the job a reducer or a number of"
                + " reducers.");
      }
    }
  }

  private static void shuffled(Class<?> type, Configuration conf) throws Refusal {
    if (Serial.check(conf, type).getClass() == WritableSerialization.class
        && (Modifier.isAbstract(type.getModifiers())
            || Arrays.stream(type.getDeclaredConstructors())
                .noneMatch(constructor -> constructor.getParameterCount() == 0))) {
      throw new Refusal(
          "Hadoop cannot create "
              + type.getName()
              + " to read records into. Use a concrete class with a constructor without"
              + " parameters.");
    }
  }

  static void outputs(Spec spec, Job job, Codecs codecs) throws IOException {
    for (OutputSpec side : spec.sideOutputs()) {
      if (!OutputRules.isFreeSideName(side.name)) {
        throw new Refusal("'" + side.name + "' cannot be the name of a side output.");
      }
    }
    for (OutputSpec output : spec.outputs) {
      if (output.step != null) {
        passedOn(output.step, job.getConfiguration());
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
        Serial.check(conf, type);
      }
      boolean columns =
          Iterable.class.isAssignableFrom(type)
              || ArrayWritable.class.isAssignableFrom(type)
              || type == byte[].class;
      Optional<String> fault = TextForms.fault(type);
      if (output.format == TextOutputFormat.class
          && !(output.delimited && columns)
          && fault.isPresent()) {
        throw new Refusal(fault.get());
      }
    }
    if (output.delimited) {
      mark("delimiter", output.delimiter, output.quote);
      mark("line end", output.lineEnd, output.quote);
    }
    String codec =
        output.codec != null
            ? output.codec
            : FileOutputFormat.getCompressOutput(job)
                ? conf.getTrimmed(FileOutputFormat.COMPRESS_CODEC, "")
                : "";
    if (output.rows != null && output.rows.module != null) {
      BinaryRows.of(output.rows.module).checkCodec(BinaryRows.codecName(codec));
      return;
    }
    // Annoop's own text formats write zstd without Hadoop's native library.
    boolean own =
        codec.endsWith(".ZStandardCodec")
            && (output.format == TextOutputFormat.class
                || TextFileFormat.class.isAssignableFrom(output.format));
    if (!own && !codec.isEmpty() && conf.getClassByNameOrNull(codec) != null) {
      codecs.checkUsable(Classes.instance(codec, conf), "compress the output");
    }
  }

  private static void mark(String what, String mark, boolean quote) throws Refusal {
    Optional<String> fault = OutputRules.markFault(mark, quote);
    if (fault.isPresent()) {
      throw new Refusal("The " + what + " " + fault.get() + ".");
    }
  }
}
