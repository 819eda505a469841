package dev.annoop.runtime.driver;

import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Heap;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.Sizes;
import dev.annoop.runtime.common.Workspace;
import dev.annoop.runtime.fields.Fields;
import dev.annoop.runtime.input.InputPlan;
import dev.annoop.runtime.input.PieceGroup;
import java.io.File;
import java.io.IOException;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Fits the local runner to one JVM and one run. Keys that the user has set are left alone. */
final class LocalTuning {
  private LocalTuning() {}

  static void apply(Configuration conf, InputPlan plan, boolean plainSort, Workspace workspace)
      throws IOException {
    keepScratchInWorkspace(conf, workspace);
    suggest(conf, MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, 200);
    suggest(conf, "io.file.buffer.size", 64 * Sizes.KB);
    suggest(conf, MRJobConfig.IO_SORT_FACTOR, 64);

    // Hadoop gives each task buffers as if it had the heap to itself.
    long heap = Heap.ofClient().bytes - Fields.heapInUse();
    long maps = Math.max(1, Math.min(conf.getInt(Runner.LOCAL_MAPS, 1), plan.splits().size()));
    Heap.share(conf, (int) maps);
    long reduces =
        Math.max(
            1,
            Math.min(
                conf.getInt(Runner.LOCAL_REDUCES, 1), conf.getInt(MRJobConfig.NUM_REDUCES, 1)));
    long largest = plan.splits().stream().mapToLong(PieceGroup::getLength).max().orElse(0);
    double expansion = plan.expandedBytes() / (double) Math.max(1, plan.bytes());
    // Room to sort a split in one go, but no more: each task clears its whole buffer first.
    long wanted = Math.min(512 * Sizes.MB, (long) (largest * expansion * 1.5) + 16 * Sizes.MB);
    // Past Hadoop's own 100 MB, only from a heap that the mapper is unlikely to need.
    long affordable = Math.min(heap / 4 / maps, Math.max(100 * Sizes.MB, heap / 8 / maps));
    suggest(conf, MRJobConfig.IO_SORT_MB, Math.max(1, Math.min(wanted, affordable) / Sizes.MB));
    suggest(conf, MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, heap * 6 / 10 / reduces);
    // Map output that stays in the heap is not there for a reducer: this leaves it 95%.
    suggest(conf, MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, plainSort ? 0.66 : 0.12);
  }

  /** The local runner never removes its folders. */
  private static void keepScratchInWorkspace(Configuration conf, Workspace workspace)
      throws IOException {
    StringJoiner folders = new StringJoiner(",");
    if (ConfText.isSetByUser(conf, MRConfig.LOCAL_DIR)
        || ConfText.isSetByUser(conf, "hadoop.tmp.dir")) {
      for (String parent : conf.getTrimmedStrings(MRConfig.LOCAL_DIR)) {
        folders.add(workspace.localIn(new Path(parent).toUri().getPath()).getPath());
      }
    } else {
      folders.add(new File(workspace.local(), "tasks").getPath());
    }
    conf.set(MRConfig.LOCAL_DIR, folders.toString());
    conf.set(
        "mapreduce.jobtracker.staging.root.dir", new File(workspace.local(), "staging").getPath());
  }

  private static void suggest(Configuration conf, String key, Object value) {
    if (!ConfText.isSetByUser(conf, key)) {
      conf.set(key, value.toString());
    }
  }
}
