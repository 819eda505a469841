package dev.annoop.tools.command;

import dev.annoop.Dialect;
import dev.annoop.runtime.internal.spi.Ages;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.table.CompactOptions;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import dev.annoop.runtime.internal.spi.table.Table;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command that merges a table's small files in place. */
final class Compact extends Subcommand {
  @Option(
      names = "--target-size",
      paramLabel = "SIZE",
      description = "The size of a merged file (default: 256m, or an Iceberg table's own).")
  private @Nullable String targetSize;

  @Option(
      names = "--expire",
      paramLabel = "TIME",
      description =
          "Also drop an Iceberg table's older snapshots, and the files that only they use.")
  private @Nullable String expire;

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Only the partitions that match. Repeatable.")
  private List<String> where = new ArrayList<>();

  @Option(
      names = "--header",
      paramLabel = "true|false",
      description = "Whether CSV and TSV files start with a header.")
  private @Nullable String header;

  @Option(
      names = "--min-age",
      paramLabel = "TIME",
      description = "Leave younger files that may still be open (default: 1h).")
  private String minAge = "1h";

  @Option(
      names = "--bare-files",
      arity = "0",
      description = "Merge files with Hive's names, of a table that is not bucketed.")
  private boolean bareFiles;

  @Option(names = "--dry-run", arity = "0", description = "Print the plan, and change nothing.")
  private boolean dryRun;

  Compact() {
    super("compact", "TABLE", "Merges the small files of a folder or an Iceberg table, in place.");
  }

  @Override
  ReadOptions readOptions(@Nullable Dialect dialect) throws Refusal {
    return new ReadOptions(parseHeader(header), dialect, "UTF-8", bareFiles);
  }

  @Override
  void run(Table table, PrintStream out) throws IOException {
    CompactOptions options =
        new CompactOptions(
            targetSize == null ? null : Sizes.parse(targetSize),
            where,
            Ages.parse(minAge),
            expire == null ? null : Ages.parse(expire),
            dryRun,
            Compact.class);
    table.compact(options, out, System.err);
  }
}
