package dev.annoop.tools;

import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.output.FolderOutput;
import dev.annoop.runtime.internal.spi.Ages;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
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
        "--min-age TIME  Leave younger files that may still be open (default: 1h).",
        "--dialect NAME  The dialect of delimited text: rfc4180, spark, copy, hive or unquoted.",
        "--bare-files  Merge files with Hive's names, of a table that is not bucketed.",
        "--dry-run  Print the plan, and change nothing.");
  }

  @Override
  void run(String path, PrintStream out) throws IOException {
    long target = Sizes.parse(option("--target-size").orElse("256m"));
    Boolean header = option("--header").map(Boolean::valueOf).orElse(null);
    Configuration conf = Mergeables.withDialect(getConf(), option("--dialect"));
    boolean dryRun = has("--dry-run");
    Duration minAge = Ages.parse(option("--min-age").orElse("1h"));
    FileFilter.Pruner pruner = PartitionFolders.pruner(all("--where"));
    Path table;
    Listing listing;
    try (FolderOutput folder = new FolderOutput(path, OutputMode.MERGED, null, getConf())) {
      if (!dryRun) {
        folder.recovery.recover();
      }
      table = folder.path();
      listing = Listing.of(table, FileFilter.all(false), pruner, getConf());
      if (!dryRun && !listing.leftovers.isEmpty()) {
        folder.recovery.removeLeftovers(listing.leftovers);
        System.err.println("compact has ended the swap of an earlier run");
      }
    }
    Batches planner = new Batches(target, header, has("--bare-files"), minAge);
    List<Batch> batches = planner.of(listing.files, table, getConf());
    String waiting =
        planner.young == 0
            ? ""
            : String.format(
                Locale.ROOT,
                "  Waiting       %s younger than --min-age, which may still be open%n",
                Sizes.count(planner.young, "file"));
    if (batches.isEmpty()) {
      System.err.printf("compact has found nothing to merge%n%s", waiting);
      return;
    }
    if (dryRun) {
      batches.forEach(out::println);
      return;
    }
    JobResult result = MergeJob.run(batches, table, Boolean.TRUE.equals(header), conf);
    System.err.printf(
        Locale.ROOT,
        "compact finished in %.1f s%n  Merged        %s into %,d, of %s%n  Left          %s that"
            + " cannot be merged with another%n%s  Table         %s%n",
        result.elapsed().toMillis() / 1e3,
        Sizes.count(result.counter(MergeMapper.Count.MERGED), "file"),
        result.counter(MergeMapper.Count.WRITTEN),
        Sizes.format(result.counter(MergeMapper.Count.BYTES)),
        Sizes.count(result.counter(MergeMapper.Count.LEFT), "file"),
        waiting,
        UserPaths.display(table));
  }
}
