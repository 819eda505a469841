package dev.annoop.runtime.internal.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.collect.Collector;
import dev.annoop.runtime.internal.collect.OrderedShuffle;
import dev.annoop.runtime.internal.commit.NamedOutputs;
import dev.annoop.runtime.internal.commit.PublishingFormat;
import dev.annoop.runtime.internal.commit.Staging;
import dev.annoop.runtime.internal.engine.Workload;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Packed;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.listing.Listing;
import dev.annoop.runtime.internal.records.FormatInput;
import dev.annoop.runtime.internal.records.InputKind;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.run.TaskCombiner;
import dev.annoop.runtime.internal.run.TaskMapper;
import dev.annoop.runtime.internal.run.TaskPartitioner;
import dev.annoop.runtime.internal.run.TaskReducer;
import dev.annoop.runtime.internal.run.ThreadedMapper;
import dev.annoop.runtime.internal.sample.RangePartitioner;
import dev.annoop.runtime.internal.sample.Sampler;
import dev.annoop.runtime.internal.sample.SamplerMapper;
import dev.annoop.runtime.internal.shuffle.DescendingOrder;
import dev.annoop.runtime.internal.shuffle.Packet;
import dev.annoop.runtime.internal.shuffle.PacketOrder;
import dev.annoop.runtime.internal.shuffle.PacketSerialization;
import dev.annoop.runtime.internal.spec.Destination;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.spec.Site;
import dev.annoop.runtime.internal.spec.Spec;
import dev.annoop.runtime.internal.spec.TaskPlan;
import dev.annoop.runtime.internal.split.PieceGroup;
import dev.annoop.runtime.internal.split.PlannedJob;
import dev.annoop.runtime.internal.task.JobRuntime;
import dev.annoop.runtime.internal.text.Sizes;
import dev.annoop.runtime.internal.write.HeadlessFormat;
import dev.annoop.runtime.internal.write.PlainTextFormat;
import dev.annoop.runtime.internal.write.RowOutputFormat;
import dev.annoop.runtime.output.DelimitedOutputFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** Writes a plan into Hadoop's keys, with Annoop's classes standing in for the user's. */
final class Wiring {
  private static final Pattern RENAMES_ATOMICALLY = Pattern.compile("file|hdfs|s?webhdfs|viewfs");
  private static final String S3_STREAM = "fs.s3a.input.stream.type";
  private static final String NAMED_FORMATS =
      "^mapreduce\\.multipleoutputs\\.namedOutput\\..*\\.format$";
  private static final String MAPRED_NAMED_FORMATS = "^mo\\.namedOutput\\..*\\.format$";

  private final JobPlan plan;
  private final ShuffleSpec shuffle;
  private final OutputSpec output;
  private final Job job;
  private final Configuration conf;
  private final Site site;
  private final Map<String, String> replaced = new HashMap<>();

  /**
   * Tells a format that lists by itself where to look. Returns the paths that Annoop is to list.
   */
  static List<String> prepareListing(
      JobContext job, InputSpec input, InputKind kind, List<String> typed) throws IOException {
    Configuration conf = job.getConfiguration();

    List<String> paths = new ArrayList<>(typed);
    if (input.among == 1 && input.step == null) {
      Arrays.stream(FileInputFormat.getInputPaths(job)).forEach(path -> paths.add(path.toString()));
    } else if (FileInputFormat.getInputPaths(job).length > 0 && input.step == null) {
      throw new Refusal("This job has several inputs, so give each path with its input's option.");
    }
    FormatInput format = kind instanceof FormatInput ? (FormatInput) kind : null;
    if (paths.isEmpty() && (format == null || format.readsFiles())) {
      throw input.name.isEmpty()
          ? JobPlan.missingPaths()
          : new Refusal("Missing required option --" + input.name + ".");
    }
    if (input.maxSplitSize != Long.MAX_VALUE) {
      conf.setLong(FileInputFormat.SPLIT_MAXSIZE, input.maxSplitSize);
    }
    if (format == null || !format.makesOwnSplits()) {
      return paths;
    }
    String[] multipleInputs = conf.getStrings(MultipleInputs.DIR_FORMATS);
    if (multipleInputs != null) {
      if (!paths.isEmpty() || input.among > 1) {
        throw new Refusal("MultipleInputs names this job's input, so give only the OUTPUT.");
      }
      return Arrays.stream(multipleInputs).map(entry -> entry.split(";", 2)[0]).collect(toList());
    }
    if (!paths.isEmpty()) {
      conf.set(
          FileInputFormat.INPUT_DIR,
          Listing.asGlobs(conf, paths).stream()
              .map(StringUtils::escapeString)
              .collect(joining(",")));
      // Otherwise some formats drop the files in sub-folders without a word.
      conf.setBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, input.recursive);
    }
    return format.readsFiles() ? paths : Collections.emptyList();
  }

  /** Hadoop 3.5's default stream fetches a chunk in many small ranges, and far past its end. */
  static void prepareStores(Configuration conf) {
    if (!Settings.isSetByUser(conf, S3_STREAM)) {
      conf.set(S3_STREAM, "classic");
    }
  }

  /** Hadoop would write a control character to job.xml, and then fail to read it back. */
  static void prepareForXml(Configuration conf, Spec spec, boolean namedFormat) throws Refusal {
    List<String> inSpec = new ArrayList<>();
    if (!namedFormat) {
      Collections.addAll(inSpec, Settings.RECORD_DELIMITER, Settings.KEY_VALUE_SEPARATOR);
    }
    if (spec.mainOutput().format == TextOutputFormat.class || spec.mainOutput().step != null) {
      inSpec.add(Settings.TEXT_SEPARATOR);
    }
    inSpec.stream().filter(key -> !Settings.fitsXml(conf.get(key, ""))).forEach(conf::unset);
    for (Map.Entry<String, String> entry : conf) {
      if (!Settings.fitsXml(entry.getValue())) {
        throw new Refusal(
            "The value of "
                + entry.getKey()
                + " holds a control character, which Hadoop cannot pass to tasks. Use a @Param"
                + " field.");
      }
    }
  }

  /** Writes what the real job and the sampling job have in common. */
  Wiring(JobPlan plan, List<PieceGroup> splits) throws IOException {
    this.plan = plan;
    this.shuffle = plan.spec.shuffle;
    this.output = plan.spec.mainOutput();
    this.job = new PlannedJob(plan.base.getConfiguration(), splits);
    this.conf = job.getConfiguration();
    long largest = splits.stream().mapToLong(PieceGroup::getLength).max().orElse(0);
    double expansion = plan.input.expandedBytes() / (double) Math.max(1, plan.input.bytes());
    Workload work =
        new Workload(
            splits.size(),
            plan.reducers,
            (long) (largest * expansion),
            plan.shipment.loaded.heapInUse(),
            shuffle.isPlainSort());
    this.site = plan.engine.site(work);
    job.setInputFormatClass(PlannedJob.Format.class);
    conf.setLong(FileInputFormat.NUM_INPUT_FILES, plan.input.fileCount());
    job.setOutputKeyClass(output.key);
    job.setOutputValueClass(output.value);
    if (conf.get(MultithreadedMapper.MAP_CLASS) != null) {
      standIn(MultithreadedMapper.MAP_CLASS, ThreadedMapper.class);
    }
    if (shuffle.totalOrder) {
      order();
    }
    if (shuffle.packs() && plan.reducers > 0) {
      pack();
    }
    plan.engine.settings(work).forEach(conf::set);
  }

  /** A collector or a sorter that the user names wins. */
  private boolean collects() {
    return !Settings.isSetByUser(conf, MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR)
        && !Settings.isSetByUser(conf, MRJobConfig.MAP_SORT_CLASS);
  }

  private void order() {
    // The partitioner compares keys while Hadoop's spill thread sorts, and a user's comparator may
    // keep shared state. A buffer that spills only when it is full makes the two take turns.
    if (!collects()
        && !Stream.of(
                shuffle.plainKey ? null : shuffle.key,
                shuffle.sortComparator,
                shuffle.groupingComparator,
                shuffle.sortValues == null || shuffle.plainValue ? null : shuffle.value)
            .allMatch(type -> type == null || type.getName().startsWith("org.apache.hadoop.io."))) {
      conf.setFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, 1);
    }
    if (shuffle.descending) {
      job.setSortComparatorClass(DescendingOrder.class);
    }
  }

  private void pack() {
    conf.set(
        CommonConfigurationKeys.IO_SERIALIZATIONS_KEY,
        PacketSerialization.class.getName()
            + ","
            + conf.get(CommonConfigurationKeys.IO_SERIALIZATIONS_KEY));
    if (shuffle.packsValues()) {
      job.setMapOutputValueClass(Packet.Value.class);
    }
    if (!shuffle.packsKeys()) {
      return;
    }
    job.setMapOutputKeyClass(Packet.Key.class);
    job.setSortComparatorClass(PacketOrder.class);
    // Keys whose bytes differ may yet be one key.
    if (shuffle.ordersValues()
        || shuffle.groupingComparator != null
        || (!shuffle.isPlainSort() && Shape.of(shuffle.key).get().holds(Kind.DECIMAL))) {
      job.setGroupingComparatorClass(PacketOrder.Groups.class);
    }
    if (shuffle.sortValues != null) {
      job.setCombinerKeyGroupingComparatorClass(PacketOrder.Groups.class);
    }
  }

  /** On the client, the job is never submitted, and only describes the work. */
  WiredJob sampling(boolean onClient) throws IOException {
    job.setJobName(job.getJobName() + " (sampling)");
    job.setMapperClass(SamplerMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(Sampler.NoRecords.class);
    Path parent =
        onClient ? UserPaths.fromFile(plan.engine.workspace().local()) : plan.engine.sharedFolder();
    FileOutputFormat.setOutputPath(job, new Path(parent, onClient ? "client-sample" : "sample"));
    conf.unset(MRJobConfig.MR_JOB_END_NOTIFICATION_URL);
    // The real job uses the same tokens afterwards.
    conf.setBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
    conf.getValByRegex(NAMED_FORMATS)
        .keySet()
        .forEach(key -> standIn(key, Sampler.NoRecords.class));
    conf.getValByRegex(MAPRED_NAMED_FORMATS)
        .keySet()
        .forEach(key -> standIn(key, org.apache.hadoop.mapred.lib.NullOutputFormat.class));
    return finish(onClient && !site.sharesJvm ? Site.ofThisProcess(1, 1) : site, null, null);
  }

  WiredJob real(Destination destination, @Nullable String splitPoints) throws IOException {
    job.setMapperClass(TaskMapper.class);
    job.setReducerClass(TaskReducer.class);
    job.setNumReduceTasks(plan.reducers);
    if (collects()) {
      conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, Collector.class.getName());
    }
    suggest(MRConfig.SHUFFLE_CONSUMER_PLUGIN, OrderedShuffle.class.getName());
    suggest(MRJobConfig.IO_SORT_FACTOR, Long.toString(runsAtOnce()));
    if (shuffle.combiner != null) {
      job.setCombinerClass(TaskCombiner.class);
    }
    if (splitPoints != null) {
      job.setPartitionerClass(RangePartitioner.class);
    } else if (shuffle.packs()
        || (shuffle.partitioner != null
            && !Partitioner.class.isAssignableFrom(shuffle.partitioner))) {
      job.setPartitionerClass(TaskPartitioner.class);
    }
    format();
    namedOutputs();
    committer();
    return finish(plan.detached ? site.unattended() : site, destination, splitPoints);
  }

  /**
   * Each run in a merge is an open file with its buffers, which together may take a tenth of the
   * heap.
   */
  private long runsAtOnce() {
    long heap = Math.min(site.taskHeap(TaskType.MAP).bytes, site.taskHeap(TaskType.REDUCE).bytes);
    boolean compressed = conf.getBoolean(MRJobConfig.MAP_OUTPUT_COMPRESS, false);
    return Math.max(10, Math.min(200, heap / 10 / (compressed ? Sizes.MB : 128 * Sizes.KB)));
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
        suggest(FileOutputFormat.COMPRESS_TYPE, SequenceFile.CompressionType.BLOCK.name());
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
      replaced.put(slot, format);
      conf.set(named.getKey(), slot);
    }
    conf.getValByRegex(MAPRED_NAMED_FORMATS)
        .keySet()
        .forEach(key -> standIn(key, NamedOutputs.Mapred.class));
  }

  private void committer() throws IOException {
    Path folder = plan.output.path();
    FileOutputFormat.setOutputPath(job, folder);
    // Inside a lazy format, so that the writer sees what setup() has changed.
    replaced.put(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, conf.get(formatKey()));
    conf.set(formatKey(), PublishingFormat.class.getName());
    standIn(PathOutputCommitterFactory.COMMITTER_FACTORY_CLASS, Staging.class);
    if (RENAMES_ATOMICALLY.matcher(folder.toUri().getScheme()).matches()) {
      // Version 2 keeps the files of an attempt that dies while it commits.
      suggest(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, "1");
    }
    TokenCache.obtainTokensForNamenodes(job.getCredentials(), new Path[] {folder}, conf);
  }

  private void standIn(String key, Class<?> ours) {
    replaced.put(key, conf.getTrimmed(key, ""));
    conf.set(key, ours.getName());
  }

  private void suggest(String key, String value) {
    if (!Settings.isSetByUser(conf, key)) {
      conf.set(key, value);
    }
  }

  private WiredJob finish(
      Site where, @Nullable Destination destination, @Nullable String splitPoints)
      throws IOException {
    TaskPlan tasks =
        new TaskPlan(
            plan.spec,
            plan.driver,
            where,
            plan.reducers,
            plan.input.size(),
            plan.shipment.values,
            replaced,
            destination,
            splitPoints);
    if (!where.sharesJvm) {
      conf.set(JobRuntime.PLAN_KEY, Packed.pack(tasks));
    }
    JobRuntime runtime = JobRuntime.open(tasks, plan.shipment.loaded);
    conf.set(JobRuntime.ID_KEY, runtime.id);
    return new WiredJob(job, runtime);
  }
}
