package dev.annoop.tools;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** The command that prints the record, or Hive's statements, for a file or a table. */
final class Schema extends Reading {
  private static final int MOST_FILES = 100;
  private static final int MOST_ROWS = 10_000;

  /** The first fault of each file that has one. */
  private final List<IOException> damage = new ArrayList<>();

  Schema() {
    super(
        "schema",
        "Prints the @Row record that reads a file or a table.",
        "--name NAME  The name of the record or the table (default: from the path).",
        "--ddl  Print Hive's CREATE EXTERNAL TABLE in place of the record.");
  }

  @Override
  void run(String path, PrintStream out) throws IOException {
    Path place = UserPaths.qualify(path, getConf());
    String name = option("--name").orElse(place.getName().replaceFirst("\\..*", ""));
    Sample sample = new Sample(has("--header"));
    out.print(has("--ddl") ? statements(path, name, sample) : record(path, name, sample));
  }

  /** Reads all of the text, since a single line can change what Hive makes of it. */
  private String statements(String path, String name, Sample sample) throws IOException {
    List<ListedFile> files = list(path);
    if (files.isEmpty()) {
      throw new Refusal("It has no files.");
    }
    HiveFolders folders = new HiveFolders(files);
    boolean named = UserPaths.qualify(path, getConf()).toString().equals(folders.top);
    if (!named && list(folders.top).size() > files.size()) {
      throw Refusal.of(
          "Hive's table would be all of %s, which has other files too. Name that folder, or give"
              + " these files one of their own.",
          UserPaths.display(folders.top));
    }
    HiveTable table = new HiveTable(folders, sample);
    for (ListedFile listed : files) {
      open(
          listed,
          file -> {
            try (PieceBytes bytes = bytes()) {
              table.add(file, bytes);
            }
            return true;
          });
    }
    String basis =
        sample.spec().isBinary()
            ? "The types are those of "
            : "The types are inferred from " + Sizes.count(sample.rows, "row") + ", all of ";
    return table.statements(name, basis + Sizes.count(files.size(), "file") + ".");
  }

  private String record(String path, String name, Sample sample) throws IOException {
    List<ListedFile> all = list(path);
    int files = Math.min(MOST_FILES, all.size());
    for (int i = 0; i < files; i++) {
      add(all.get((int) ((all.size() - 1L) * i / Math.max(1, files - 1))), files, sample);
    }
    // So much damage is more likely a wrong dialect or charset.
    if (!damage.isEmpty() && (sample.files == 0 || sample.badRows > sample.rows)) {
      throw damage.get(0);
    }
    String basis =
        (sample.spec().isBinary()
                ? "The types are those of "
                : "The types are inferred from "
                    + Sizes.count(sample.rows, "row")
                    + " at the start of ")
            + (files < all.size() ? files + " of " : "")
            + Sizes.count(all.size(), "file")
            + ".";
    for (IOException fault : damage) {
      System.err.println(Escapes.harmless("schema passes over bad input" + causes(fault)));
    }
    return new RecordPrinter(sample.spec()).of(name, sample.row, basis);
  }

  /** Adds one of so many files, and passes over what a job could be told to skip. */
  private void add(ListedFile listed, int files, Sample sample) throws IOException {
    long lastRow = sample.rows + MOST_ROWS / files;
    int lastMember = sample.files + MOST_FILES / files;
    try {
      open(
          listed,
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
