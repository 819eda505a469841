package dev.annoop.tests;

import dev.annoop.runtime.internal.bytes.Codecs;
import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.records.GroupReader;
import dev.annoop.runtime.internal.records.InputKind;
import dev.annoop.runtime.internal.skip.Skips;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.split.Capacity;
import dev.annoop.runtime.internal.split.InputPlan;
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

  private static InputSpec input(Configuration conf) {
    InputSpec.Builder input = new InputSpec.Builder().adopt(conf);
    input.combined = conf.getBoolean(COMBINE, false);
    input.charset = conf.get(CHARSET, input.charset);
    return input.build();
  }

  static InputPlan plan(Configuration conf, String... paths)
      throws IOException, InterruptedException {
    try (Engine local = Engine.of(conf)) {
      return new InputPlan(
          Job.getInstance(conf),
          input(conf),
          InputKind.of(input(conf), Heap.ofThisProcess(), conf),
          List.of(paths),
          conf.get(SLOTS) == null ? local : new Cluster(conf.getInt(SLOTS, 1), local.codecs()),
          null);
    }
  }

  static GroupReader reader(Configuration conf, List<Piece> pieces) throws IOException {
    return new GroupReader(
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
