package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.collect.Collector;
import dev.annoop.runtime.internal.collect.OrderedShuffle;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.run.TaskCombiner;
import dev.annoop.runtime.internal.run.TaskPartitioner;
import dev.annoop.runtime.internal.run.TaskReducer;
import dev.annoop.runtime.internal.sample.RangePartitioner;
import dev.annoop.runtime.internal.shuffle.DescendingOrder;
import dev.annoop.runtime.internal.shuffle.Packet;
import dev.annoop.runtime.internal.shuffle.PacketOrder;
import dev.annoop.runtime.internal.shuffle.PacketSerialization;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.spec.Site;
import dev.annoop.runtime.internal.text.Sizes;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskType;

/** Writes Hadoop's keys for the way from mapper to reducer. */
final class ShuffleWiring {
  private final ShuffleSpec shuffle;
  private final int reducers;
  private final Site site;
  private final Job job;
  private final Configuration conf;

  /** Writes the types and the order of the map output, which sampling needs too. */
  ShuffleWiring(ShuffleSpec shuffle, int reducers, Site site, Job job) {
    this.shuffle = shuffle;
    this.reducers = reducers;
    this.site = site;
    this.job = job;
    this.conf = job.getConfiguration();
    if (shuffle.totalOrder) {
      order();
    }
    if (shuffle.packs() && reducers > 0) {
      pack();
    }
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

  /** Writes the rest, for a job that does shuffle. */
  void connect(boolean byRange) {
    job.setReducerClass(TaskReducer.class);
    job.setNumReduceTasks(reducers);
    if (collects()) {
      conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, Collector.class.getName());
    }
    HadoopOptions.suggest(conf, MRConfig.SHUFFLE_CONSUMER_PLUGIN, OrderedShuffle.class.getName());
    HadoopOptions.suggest(conf, MRJobConfig.IO_SORT_FACTOR, Long.toString(runsAtOnce()));
    if (shuffle.combiner != null) {
      job.setCombinerClass(TaskCombiner.class);
    }
    if (byRange) {
      job.setPartitionerClass(RangePartitioner.class);
    } else if (shuffle.packs()
        || (shuffle.partitioner != null
            && !Partitioner.class.isAssignableFrom(shuffle.partitioner))) {
      job.setPartitionerClass(TaskPartitioner.class);
    }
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
}
