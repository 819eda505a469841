package dev.annoop.tests.input;

import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.InputPlan.Capacity;
import dev.annoop.runtime.internal.input.InputSpec;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.input.codec.Codecs;
import dev.annoop.runtime.internal.input.skip.Skips;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Source;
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
