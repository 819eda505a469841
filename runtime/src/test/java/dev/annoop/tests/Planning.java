package dev.annoop.tests;

import dev.annoop.runtime.internal.client.Engine;
import dev.annoop.runtime.internal.model.Heap;
import dev.annoop.runtime.internal.source.Codecs;
import dev.annoop.runtime.internal.source.InputPlan;
import dev.annoop.runtime.internal.source.InputPlan.Capacity;
import dev.annoop.runtime.internal.source.InputSpec;
import dev.annoop.runtime.internal.source.Piece;
import dev.annoop.runtime.internal.source.Skips;
import dev.annoop.runtime.internal.source.Source;
import dev.annoop.runtime.internal.source.SplitReader;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * Plans and reads an input without running a job, from a configuration as Hadoop Streaming has it.
 */
final class Planning {
  static final String COMBINE = "test.combine";
  static final String CHARSET = "test.charset";

  /** Set for a cluster that knows hosts, and has this many slots. */
  static final String SLOTS = "test.slots";

  private Planning() {}

  private static InputSpec input(Configuration conf) throws IOException {
    InputSpec input = new InputSpec().withSettings(conf);
    input.combined = conf.getBoolean(COMBINE, false);
    input.charset = conf.get(CHARSET, input.charset);
    return input.readFrom(Source.lines(input.charset, conf));
  }

  static InputPlan plan(Configuration conf, String... paths)
      throws IOException, InterruptedException {
    try (Engine local = Engine.of(conf)) {
      return new InputPlan(
          Job.getInstance(conf),
          input(conf),
          List.of(paths),
          conf.get(SLOTS) == null ? local : new Cluster(conf.getInt(SLOTS, 1), local.codecs()),
          null);
    }
  }

  static SplitReader reader(Configuration conf, List<Piece> pieces) throws IOException {
    return new SplitReader(
        input(conf), Heap.ofThisProcess(), conf, pieces, Skips.none(input(conf)));
  }

  private record Cluster(int mapSlots, Codecs codecs) implements Capacity {
    @Override
    public long leastSplitCost() {
      return 32 << 20;
    }

    @Override
    public boolean hasLocality() {
      return true;
    }

    @Override
    public long mostTasks() {
      return Long.MAX_VALUE;
    }

    @Override
    public Heap heap(TaskType type) {
      return Heap.ofThisProcess();
    }
  }
}
