package dev.annoop.tools;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.Destination.Overwrite;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.model.Sizes;
import dev.annoop.runtime.internal.output.OutputFolder;
import dev.annoop.runtime.internal.source.FileFilter;
import dev.annoop.runtime.internal.source.Listing;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Tool;
import org.jspecify.annotations.Nullable;

/** The command that merges a table's small files in place. */
final class Compact extends Configured implements Tool {
  private static final String HELP =
      String.join(
          System.lineSeparator(),
          "Usage: compact [options] TABLE",
          "Merges each folder's small files in place.",
          "",
          "  --target-size SIZE   The size of a merged file (default: 256m).",
          "  --where CONDITION    Only the partitions that match. Repeatable.",
          "  --header=true|false  Whether CSV and TSV files start with a header.",
          "  --bare-files         Merge files with Hive's names, of a table that is not bucketed.",
          "  --dry-run            Print the plan, and change nothing.",
          "",
          "Hadoop's -D KEY=VALUE, -conf, -fs and -jt go before these.");

  private final List<String> where = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();
  private long target = 256 * Sizes.MB;
  private @Nullable Boolean header;
  private boolean bareFiles;
  private boolean dryRun;

  @Override
  public int run(String[] args) {
    if (Arrays.asList(args).contains("--help")) {
      System.out.println(HELP);
      return 0;
    }
    try {
      parse(new ArrayDeque<>(Arrays.asList(args)));
      return compact();
    } catch (JobException e) {
      System.err.println(e.getMessage());
      return e.isRefusal() ? 2 : 1;
    } catch (IOException | IllegalArgumentException e) {
      System.err.println("compact: " + e.getMessage());
      return 2;
    }
  }

  private void parse(Deque<String> args) throws Refusal {
    while (!args.isEmpty()) {
      String arg = args.remove();
      String[] parts = arg.startsWith("--") ? arg.split("=", 2) : new String[] {arg};
      boolean takesValue = parts[0].matches("--(target-size|where|header)");
      if (takesValue && parts.length == 1 && args.isEmpty()) {
        throw new Refusal(arg + " needs a value. See --help.");
      }
      String value = !takesValue ? "" : parts.length > 1 ? parts[1] : args.remove();
      if (parts[0].equals("--target-size")) {
        target = Sizes.parse(value);
      } else if (parts[0].equals("--where")) {
        where.add(value);
      } else if (parts[0].equals("--header") && value.matches("true|false")) {
        header = Boolean.valueOf(value);
      } else if (arg.equals("--bare-files")) {
        bareFiles = true;
      } else if (arg.equals("--dry-run")) {
        dryRun = true;
      } else if (arg.startsWith("-")) {
        throw new Refusal("Cannot use '" + arg + "'. See --help.");
      } else {
        tables.add(arg);
      }
    }
    if (tables.size() != 1) {
      throw new Refusal("Give one TABLE. See --help.");
    }
  }

  private int compact() throws IOException {
    Path table;
    try (OutputFolder folder = new OutputFolder(tables.get(0), Overwrite.MERGED, null, getConf())) {
      if (!dryRun) {
        folder.recover();
      }
      table = folder.path();
    }
    FileFilter filter = new FileFilter();
    filter.pruner = PartitionFolders.pruner(where);
    List<Batch> batches =
        new Batches(target, header, bareFiles).of(Listing.ofTable(table, filter, getConf()));
    if (batches.isEmpty()) {
      System.err.println("compact has found nothing to merge");
      return 0;
    }
    if (dryRun) {
      batches.forEach(System.out::println);
      return 0;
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
    return 0;
  }
}
