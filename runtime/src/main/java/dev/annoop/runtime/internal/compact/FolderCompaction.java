package dev.annoop.runtime.internal.compact;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.output.FolderOutput;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.table.Chore;
import dev.annoop.runtime.internal.spi.table.CompactOptions;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Compacts a folder: ends any swap that an earlier run has left, plans the batches, and merges
 * them.
 */
public final class FolderCompaction {
  private FolderCompaction() {}

  public static void run(
      String location,
      ReadOptions reading,
      CompactOptions options,
      Configuration conf,
      PrintStream out,
      PrintStream err)
      throws IOException {
    if (options.expire != null) {
      throw new Refusal("A folder has no snapshots, so --expire is only for an Iceberg table.");
    }
    FileFilter.Pruner pruner = PartitionFolders.pruner(options.where);
    Path table;
    Listing listing;
    try (FolderOutput folder = new FolderOutput(location, OutputMode.MERGED, null, conf)) {
      if (!options.dryRun) {
        folder.recovery.recover();
      }
      table = folder.path();
      listing = Listing.of(table, FileFilter.all(false), pruner, conf);
      if (!options.dryRun && !listing.leftovers.isEmpty()) {
        folder.recovery.removeLeftovers(listing.leftovers);
        err.println("compact has ended the swap of an earlier run");
      }
    }
    BatchPlanner planner = new BatchPlanner(reading, options);
    List<MergeBatch> batches = planner.plan(listing.files, table, conf);
    String waiting =
        planner.young == 0
            ? ""
            : String.format(
                "  Waiting       %s younger than --min-age, which may still be open%n",
                Sizes.count(planner.young, "file"));
    if (batches.isEmpty()) {
      err.printf("compact has found nothing to merge%n%s", waiting);
      return;
    }
    if (options.dryRun) {
      batches.forEach(out::println);
      return;
    }
    JobResult result =
        new ChoreJob("compact", options.jarClass, conf)
            .withSetting(MergeTask.HEADER_KEY, String.valueOf(Boolean.TRUE.equals(reading.header)))
            .withSetting(
                MergeTask.DIALECT_KEY, reading.dialect == null ? "" : reading.dialect.name())
            .run(
                Chore.deal(batches, MergeBatch::cost).stream()
                    .map(MergeTask.Share::new)
                    .collect(toList()),
                table,
                OutputMode.MERGED);
    long merged = result.counter(MergeTask.Count.MERGED);
    long left = result.counter(MergeTask.Count.LEFT);
    err.printf(
        Locale.ROOT,
        "compact finished in %.1f s%n%s%s%s  Table         %s%n",
        result.elapsed().toMillis() / 1e3,
        merged == 0
            ? ""
            : String.format(
                Locale.ROOT,
                "  Merged        %s into %,d, of %s%n",
                Sizes.count(merged, "file"),
                result.counter(MergeTask.Count.WRITTEN),
                Sizes.format(result.counter(MergeTask.Count.BYTES))),
        left == 0
            ? ""
            : String.format(
                "  Left          %s that cannot be merged with another%n",
                Sizes.count(left, "file")),
        waiting,
        UserPaths.display(table));
  }
}
