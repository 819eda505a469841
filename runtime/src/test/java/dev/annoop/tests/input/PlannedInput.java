package dev.annoop.tests.input;

import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.skip.Skips;
import dev.annoop.runtime.internal.input.source.Decoder;
import dev.annoop.runtime.internal.input.source.FileSource;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.Capacity;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Planning;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * Plans and reads an input without running a job, from a configuration as Hadoop Streaming has it.
 */
final class PlannedInput {
  static final String COMBINE = "test.combine";
  static final String CHARSET = "test.charset";

  /** Set for a cluster that knows hosts, and has this many slots. */
  static final String SLOTS = "test.slots";

  private PlannedInput() {}

  private static InputSpec input(Configuration conf) throws IOException {
    InputSpec.Builder input = new InputSpec.Builder().splitAsIn(conf);
    input.combined = conf.getBoolean(COMBINE, false);
    input.charset = conf.get(CHARSET, input.charset);
    return input.build(
        new FileSource(Decoder.lines(input.charset, conf), FileFilter.of(conf, false)));
  }

  static InputPlan plan(Configuration conf, String... paths)
      throws IOException, InterruptedException {
    try (Engine local = Engine.of(conf)) {
      InputSpec input = input(conf);
      return new InputPlan(
          input,
          new Planning(
              Job.getInstance(conf),
              List.of(paths),
              input.maxSplitBytes,
              conf.get(SLOTS) == null ? local : new Cluster(conf.getInt(SLOTS, 1)),
              null,
              null));
    }
  }

  static SplitReader reader(Configuration conf, List<Piece> pieces) throws IOException {
    return new SplitReader(
        input(conf), Heap.ofThisProcess(), conf, pieces, Skips.none(input(conf)));
  }

  private record Cluster(int mapSlots) implements Capacity {
    @Override
    public long leastSplitCost() {
      return 32 << 20;
    }

    @Override
    public boolean isLocal() {
      return false;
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
