package dev.annoop.tools.command;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.table.Connectors;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.tools.hive.HiveTable;
import dev.annoop.tools.infer.RecordPrinter;
import dev.annoop.tools.infer.Sample;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command that prints the record, or Hive's statements, for a file or a table. */
final class Schema extends ReadingCommand {
  private static final int MOST_FILES = 100;
  private static final int MOST_ROWS = 10_000;

  /** The first fault of each file that has one. */
  private final List<IOException> damage = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The name of the record or the table (default: from the path).")
  private @Nullable String typedName;

  @Option(
      names = "--ddl",
      arity = "0",
      description = "Print Hive's CREATE EXTERNAL TABLE in place of the record.")
  private boolean ddl;

  Schema() {
    super("schema", "PATH", "Prints the @Row record that reads a file or a table.");
  }

  @Override
  void run(Table table, PrintStream out) throws IOException {
    String title = typedName == null ? table.name() : typedName;
    Sample sample = new Sample(header != null);
    out.print(
        ddl ? HiveTable.statements(table, title, sample, getConf()) : record(table, title, sample));
  }

  private String record(Table table, String title, Sample sample) throws IOException {
    List<Table.Part> all = table.parts();
    int files = Math.min(MOST_FILES, all.size());
    for (int i = 0; i < files; i++) {
      add(all.get((int) ((all.size() - 1L) * i / Math.max(1, files - 1))), files, sample);
    }
    // So much damage is more likely a wrong dialect or charset.
    if (!damage.isEmpty() && (sample.files == 0 || sample.badRows > sample.rows)) {
      throw damage.get(0);
    }
    String sampled = (files < all.size() ? files + " of " : "") + Sizes.count(all.size(), "file");
    String basis =
        sample.basis(
            " at the start of ",
            Connectors.names(locations.get(0), getConf()) ? "the table" : sampled);
    for (IOException fault : damage) {
      System.err.println(Escapes.harmless("schema passes over bad input" + causes(fault)));
    }
    return new RecordPrinter(sample.spec()).of(title, sample.row, basis);
  }

  /** Adds one part's share of the sample, and passes over what a job could be told to skip. */
  private void add(Table.Part part, int files, Sample sample) throws IOException {
    long lastRow = sample.rows + MOST_ROWS / files;
    int lastMember = sample.files + MOST_FILES / files;
    try {
      part.open(
          file -> {
            try {
              sample.add(file, lastRow - sample.rows, 0, row -> true);
            } catch (IOException e) {
              note(e);
              sample.add(file, lastRow - sample.rows, MOST_ROWS, row -> true);
            }
            return sample.rows < lastRow && sample.files < lastMember;
          });
    } catch (IOException e) {
      note(e);
    }
  }

  private void note(IOException fault) throws IOException {
    for (Throwable link = fault; link != null; link = link.getCause()) {
      if (link instanceof FatalException) {
        throw fault;
      }
    }
    if (damage.isEmpty() || !causes(damage.get(damage.size() - 1)).equals(causes(fault))) {
      damage.add(fault);
    }
  }
}
