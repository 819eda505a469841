package dev.annoop.tools;

import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.Destination.OutputMode;
import dev.annoop.runtime.internal.model.Sizes;
import dev.annoop.runtime.internal.output.OutputFolder;
import dev.annoop.runtime.internal.source.FileFilter;
import dev.annoop.runtime.internal.source.Listing;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.Path;

/** The command that merges a table's small files in place. */
final class Compact extends Command {
  Compact() {
    super(
        "compact",
        "TABLE",
        "Merges each folder's small files in place.",
        "--target-size SIZE  The size of a merged file (default: 256m).",
        "--where CONDITION  Only the partitions that match. Repeatable.",
        "--header=true|false  Whether CSV and TSV files start with a header.",
        "--bare-files  Merge files with Hive's names, of a table that is not bucketed.",
        "--dry-run  Print the plan, and change nothing.");
  }

  @Override
  void run(String path, PrintStream out) throws IOException {
    long target = Sizes.parse(option("--target-size").orElse("256m"));
    Boolean header = option("--header").map(Boolean::valueOf).orElse(null);
    boolean dryRun = has("--dry-run");
    Path table;
    try (OutputFolder folder = new OutputFolder(path, OutputMode.MERGED, null, getConf())) {
      if (!dryRun) {
        folder.recover();
      }
      table = folder.path();
    }
    FileFilter filter = new FileFilter();
    filter.pruner = PartitionFolders.pruner(all("--where"));
    List<Batch> batches =
        new Batches(target, header, has("--bare-files"))
            .of(Listing.ofTable(table, filter, getConf()));
    if (batches.isEmpty()) {
      System.err.println("compact has found nothing to merge");
      return;
    }
    if (dryRun) {
      batches.forEach(out::println);
      return;
    }
    JobResult result = MergeJob.run(batches, table, Boolean.TRUE.equals(header), getConf());
    System.err.printf(
        Locale.ROOT,
        "compact finished in %.1f s%n  Merged        %s into %,d, of %s%n  Left          %s that no"
            + " other matches%n  Table         %s%n",
        result.elapsed().toMillis() / 1e3,
        Sizes.count(result.counter(MergeMapper.Count.MERGED), "file"),
        result.counter(MergeMapper.Count.WRITTEN),
        Sizes.format(result.counter(MergeMapper.Count.BYTES)),
        Sizes.count(result.counter(MergeMapper.Count.LEFT), "file"),
        UserPaths.display(table));
  }
}
