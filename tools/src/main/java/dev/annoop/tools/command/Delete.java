package dev.annoop.tools.command;

import dev.annoop.Dialect;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import dev.annoop.runtime.internal.spi.table.Table;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command that removes rows from a table. */
final class Delete extends Subcommand {
  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Remove the rows that match. Repeat it for rows that match all.")
  private List<String> where = new ArrayList<>();

  @Option(names = "--dry-run", arity = "0", description = "Count the rows, and change nothing.")
  private boolean dryRun;

  Delete() {
    super("delete", "TABLE", "Removes the rows that match from an Iceberg table.");
  }

  @Override
  ReadOptions readOptions(@Nullable Dialect dialect) {
    return new ReadOptions(null, dialect, "UTF-8", false);
  }

  @Override
  void run(Table table, PrintStream out) throws IOException {
    if (where.isEmpty()) {
      throw new Refusal("Say with --where which rows are to go.");
    }
    table.delete(where, dryRun, Delete.class, out);
  }
}
