package dev.annoop.runtime.internal.shuffle.sort;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.util.Progress;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** A k-way merge of sorted runs, with log k comparisons for each record. */
public final class LoserTree implements RawKeyValueIterator {
  private final DataInputBuffer key = new DataInputBuffer();
  private final DataInputBuffer value = new DataInputBuffer();
  private final Progress progress = new Progress();
  private final RunReader[] runs;
  private final RawComparator<?> order;
  private final @Nullable KeyBytes keys;
  private final double total;

  /** The start of each run's key, which settles most comparisons. */
  private final long[] prefixes;

  private final boolean[] ended;

  /** The run that lost at each node of the tree; first, the one that won. */
  private final int[] losers;

  private Task.@Nullable TaskReporter reporter;
  private Progressable liveness = () -> {};
  private boolean started;
  private long bytes;
  private int records;

  LoserTree(List<RunReader> runs, RawComparator<?> order, @Nullable KeyBytes keys) {
    this.runs = runs.toArray(new RunReader[0]);
    this.order = order;
    this.keys = runs.size() > 1 ? keys : null;
    total = runs.stream().mapToLong(run -> run.rawLength).sum();
    prefixes = new long[runs.size()];
    ended = new boolean[runs.size()];
    losers = new int[runs.size()];
  }

  /** Shows one run as the iterator that Hadoop's combiner runner reads. */
  public static LoserTree of(MemoryRun run) {
    return new LoserTree(Collections.singletonList(run.open()), new Text.Comparator(), null);
  }

  public static LoserTree empty() {
    return new LoserTree(Collections.emptyList(), new Text.Comparator(), null);
  }

  /** Makes the records that have been read the task's progress. */
  public LoserTree reportingTo(Task.TaskReporter task, Progressable alive) {
    reporter = task;
    liveness = alive;
    return this;
  }

  @Override
  public boolean next() throws IOException {
    if (runs.length == 0 || (started && ended[losers[0]])) {
      return false;
    }
    int winner = losers[0];
    if (started) {
      advance(winner);
      for (int node = (winner + runs.length) / 2; node > 0; node /= 2) {
        int other = losers[node];
        if (isBefore(other, winner)) {
          losers[node] = winner;
          winner = other;
        }
      }
    } else {
      started = true;
      winner = play(1);
    }
    losers[0] = winner;
    bytes += runs[winner].keyLength + runs[winner].valueLength + 2L;
    if (reporter != null) {
      liveness.progress();
      if (++records % 1024 == 0 || ended[winner]) {
        reporter.setProgress(ended[winner] ? 1 : (float) (bytes / total));
      }
    }
    return !ended[winner];
  }

  /** Reads the first records below a node, and returns the winner there. */
  private int play(int node) throws IOException {
    if (node >= runs.length) {
      advance(node - runs.length);
      return node - runs.length;
    }
    int left = play(2 * node);
    int right = play(2 * node + 1);
    boolean leftWins = isBefore(left, right);
    losers[node] = leftWins ? right : left;
    return leftWins ? left : right;
  }

  private void advance(int number) throws IOException {
    RunReader run = runs[number];
    if (!run.next()) {
      ended[number] = true;
      prefixes[number] = Long.MAX_VALUE;
    } else if (keys != null) {
      prefixes[number] =
          keys.prefix(run.buffer, run.key, keys.size(run.buffer, run.key, run.keyLength), 0)
              + Long.MIN_VALUE;
    }
  }

  private boolean isBefore(int first, int second) {
    if (prefixes[first] != prefixes[second]) {
      return prefixes[first] < prefixes[second];
    }
    if (ended[first] || ended[second]) {
      return !ended[first];
    }
    RunReader a = runs[first];
    RunReader b = runs[second];
    int byKey = order.compare(a.buffer, a.key, a.keyLength, b.buffer, b.key, b.keyLength);
    return byKey != 0 ? byKey < 0 : first < second;
  }

  /** The run that is at the current record. */
  public RunReader current() {
    return runs[losers[0]];
  }

  public void copyTo(RunWriter out, Progressable liveness) throws IOException {
    while (next()) {
      out.add(current());
      if (out.records % 4096 == 0) {
        liveness.progress();
      }
    }
  }

  @Override
  public DataInputBuffer getKey() {
    RunReader run = current();
    key.reset(run.buffer, run.key, run.keyLength);
    return key;
  }

  @Override
  public DataInputBuffer getValue() {
    RunReader run = current();
    value.reset(run.buffer, run.key + run.keyLength, run.valueLength);
    return value;
  }

  @Override
  public Progress getProgress() {
    return progress;
  }

  @Override
  public void close() {}
}
