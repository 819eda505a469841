package dev.annoop.tools;

import static java.util.Objects.requireNonNull;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.JsonText;
import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.model.RowSpec;
import dev.annoop.runtime.internal.model.Sizes;
import dev.annoop.runtime.internal.source.ListedFile;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** The command that prints the record, or Hive's statement, for a file or a table. */
final class Schema extends Reading {
  private static final int MOST_FILES = 100;
  private static final int MOST_ROWS = 10_000;

  Schema() {
    super(
        "schema",
        "Prints the @Row record that reads a file or a table.",
        "--name NAME  The name of the record or the table (default: from the path).",
        "--ddl  Print Hive's CREATE EXTERNAL TABLE in place of the record.");
  }

  @Override
  void run(String path, PrintStream out) throws IOException {
    List<ListedFile> all = list(path);
    int files = Math.min(MOST_FILES, all.size());
    InferredType row = new InferredType();
    Set<String> partitions = new LinkedHashSet<>();
    RowSpec spec = null;
    int rows = 0;
    for (int i = 0; i < files; i++) {
      Opened file =
          new Opened(all.get(files == 1 ? 0 : (int) ((all.size() - 1L) * i / (files - 1))));
      if (spec != null && spec.format != file.spec.format) {
        throw Refusal.of(
            "It has files in %s and in %s. Name those of one format.",
            spec.format, file.spec.format);
      }
      spec = spec == null ? file.spec : spec;
      partitions.addAll(file.inFolders);
      rows += add(file, MOST_ROWS / files, row);
    }
    if (spec == null || row.kept().isEmpty()) {
      throw new Refusal("It has no columns that a field can take.");
    }
    Path place = UserPaths.qualify(path, getConf());
    String name = option("--name").orElse(place.getName().replaceFirst("\\..*", ""));
    String basis =
        (spec.isBinary()
                ? "The types are those of "
                : "The types are inferred from " + Sizes.count(rows, "row") + " at the start of ")
            + (files < all.size() ? files + " of " : "")
            + Sizes.count(all.size(), "file")
            + ".";
    boolean isFile = all.get(0).relativeStart >= all.get(0).path.length();
    out.print(
        has("--ddl")
            ? new HiveTable(spec, partitions)
                .statement(name, row, isFile ? place.getParent() : place, basis)
            : new RecordPrinter(spec).of(name, row, basis));
  }

  /** Returns how many rows it has read. */
  private int add(Opened file, int most, InferredType row) throws IOException {
    boolean json = file.spec.format == RowFormat.JSON;
    Class<?> otherwise = json ? Object.class : Void.class;
    InferredType shape = json ? new InferredType() : InferredType.ofColumns(file.columns);
    // Text and folders say nothing of their types.
    shape.fields.forEach(
        (name, field) ->
            field.type =
                field.type != Void.class && (!file.spec.isBinary() || file.inFolders.contains(name))
                    ? null
                    : field.type);
    if (RowRules.isDelimited(file.spec.format)
        && file.spec.header
        && !has("--header")
        && shape.fields.keySet().stream()
            .anyMatch(name -> InferredType.ofText(name, true, true).type != String.class)) {
      throw new Refusal(
          "Its first line has a number or a date, so it may be no header. Say --header=true or"
              + " --header=false.");
    }
    List<String> rows =
        file.spec.isBinary() && file.inFolders.isEmpty()
            ? Collections.emptyList()
            : file.rows(
                file.spec.isBinary() ? 1 : most,
                column -> !file.spec.isBinary() || file.inFolders.contains(column.name()));
    for (String each : rows) {
      InferredType values = InferredType.ofJson(each, !json);
      Map<String, String> parts =
          file.inFolders.isEmpty() ? Collections.emptyMap() : JsonText.parts(each);
      for (String column : file.inFolders) {
        values.fields.put(column, InferredType.ofJson(requireNonNull(parts.get(column)), true));
      }
      if (json) {
        shape.widen(values, otherwise);
      } else {
        values.fields.forEach(
            (name, value) -> requireNonNull(shape.fields.get(name)).widen(value, otherwise));
      }
    }
    if (!shape.fields.isEmpty()) {
      row.widen(shape, otherwise);
    }
    return rows.size();
  }
}
