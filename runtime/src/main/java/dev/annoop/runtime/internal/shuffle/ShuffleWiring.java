package dev.annoop.runtime.internal.shuffle;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.settings.Placement;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.shuffle.collect.Collector;
import dev.annoop.runtime.internal.shuffle.encode.DescendingComparator;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.shuffle.encode.EncodedKeyComparator;
import dev.annoop.runtime.internal.shuffle.encode.EncodedSerialization;
import dev.annoop.runtime.internal.shuffle.reduce.OrderedShuffle;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskType;

/** Writes Hadoop's keys for the way from mapper to reducer. */
public final class ShuffleWiring {
  /** The private classes that {@link Collector} and {@link OrderedShuffle} are built on. */
  private static final String[] REQUIRED_CLASSES = {
    "org.apache.hadoop.mapred.IFile$Writer",
    "org.apache.hadoop.mapred.IFileInputStream",
    "org.apache.hadoop.mapred.SpillRecord",
    "org.apache.hadoop.mapred.Task$CombinerRunner",
    "org.apache.hadoop.mapreduce.security.IntermediateEncryptedStream",
    "org.apache.hadoop.mapreduce.task.reduce.MergeManager"
  };

  private final boolean hasClasses;
  private final ShuffleSpec shuffle;
  private final int reducers;
  private final Placement placement;
  private final Job job;
  private final Configuration conf;

  /** Writes the types and the order of the map output, which sampling needs too. */
  public ShuffleWiring(ShuffleSpec shuffle, int reducers, Placement placement, Job job) {
    this.shuffle = shuffle;
    this.reducers = reducers;
    this.placement = placement;
    this.job = job;
    this.conf = job.getConfiguration();
    this.hasClasses = reducers > 0 && Internals.has(conf, REQUIRED_CLASSES);
    if (shuffle.totalOrder) {
      order();
    }
    if (shuffle.encodes() && reducers > 0) {
      encode();
    }
  }

  /** A collector or a sorter that the user names wins. */
  private boolean usesCollector() {
    return hasClasses
        && !HadoopKeys.isSetByUser(conf, MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR)
        && !HadoopKeys.isSetByUser(conf, MRJobConfig.MAP_SORT_CLASS);
  }

  private void order() {
    // The partitioner compares keys while Hadoop's spill thread sorts, and a user's comparator may
    // keep shared state. A buffer that spills only when it is full makes the two take turns.
    if (!usesCollector()
        && !Stream.of(
                shuffle.plainKey ? null : shuffle.key,
                shuffle.sortComparator,
                shuffle.groupingComparator,
                shuffle.sortValues == null || shuffle.plainValue ? null : shuffle.value)
            .allMatch(type -> type == null || type.getName().startsWith("org.apache.hadoop.io."))) {
      conf.setFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, 1);
    }
    if (shuffle.descending) {
      job.setSortComparatorClass(DescendingComparator.class);
    }
  }

  private void encode() {
    conf.set(
        CommonConfigurationKeys.IO_SERIALIZATIONS_KEY,
        EncodedSerialization.class.getName()
            + ","
            + conf.get(CommonConfigurationKeys.IO_SERIALIZATIONS_KEY));
    if (shuffle.encodesValues()) {
      job.setMapOutputValueClass(Encoded.Value.class);
    }
    if (!shuffle.encodesKeys()) {
      return;
    }
    job.setMapOutputKeyClass(Encoded.Key.class);
    job.setSortComparatorClass(EncodedKeyComparator.class);
    // Keys with unequal bytes can share a reduce group.
    if (shuffle.ordersValues()
        || shuffle.aggregator != null
        || shuffle.groupingComparator != null
        || (!shuffle.isPlainSort() && DataType.of(shuffle.key).get().holds(Kind.DECIMAL))) {
      job.setGroupingComparatorClass(EncodedKeyComparator.Groups.class);
    }
    if (shuffle.sortValues != null) {
      job.setCombinerKeyGroupingComparatorClass(EncodedKeyComparator.Groups.class);
    }
  }

  /** Writes the rest, for a job that does shuffle. */
  public void connect() {
    job.setNumReduceTasks(reducers);
    if (usesCollector()) {
      conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, Collector.class.getName());
    }
    if (hasClasses) {
      HadoopKeys.suggest(conf, MRConfig.SHUFFLE_CONSUMER_PLUGIN, OrderedShuffle.class.getName());
    }
    HadoopKeys.suggest(conf, MRJobConfig.IO_SORT_FACTOR, Long.toString(runsAtOnce()));
    if (shuffle.encodes()
        || (shuffle.partitioner != null
            && !Partitioner.class.isAssignableFrom(shuffle.partitioner))) {
      job.setPartitionerClass(TaskPartitioner.class);
    }
  }

  /** The merge factor at which the open runs' buffers take a tenth of the heap. */
  private long runsAtOnce() {
    long heap =
        Math.min(placement.taskHeap(TaskType.MAP).bytes, placement.taskHeap(TaskType.REDUCE).bytes);
    boolean compressed = conf.getBoolean(MRJobConfig.MAP_OUTPUT_COMPRESS, false);
    return Math.max(10, Math.min(200, heap / 10 / (compressed ? Sizes.MB : 128 * Sizes.KB)));
  }
}
