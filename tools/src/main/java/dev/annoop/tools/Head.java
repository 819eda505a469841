package dev.annoop.tools;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.JsonText;
import dev.annoop.runtime.internal.model.Escapes;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.source.ListedFile;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The command that prints the first rows of a file or a table. */
final class Head extends Reading {
  private static final int WIDEST_CELL = 60;

  Head() {
    super(
        "head",
        "Prints the first rows of a file or a table.",
        "-n ROWS  How many (default: 10).",
        "--json  Print JSON lines, with no value cut short.");
  }

  @Override
  void run(String path, PrintStream out) throws IOException {
    String typed = option("-n").orElse("10");
    if (!typed.matches("[1-9]\\d{0,5}")) {
      throw new Refusal("-n takes a number from 1 to 999999.");
    }
    int most = Integer.parseInt(typed);
    List<String> rows = new ArrayList<>();
    Set<String> columns = new LinkedHashSet<>();
    for (Iterator<ListedFile> files = list(path).iterator();
        rows.size() < most && files.hasNext(); ) {
      Opened file = new Opened(files.next());
      List<RowField> readable = InferredType.readable(file.columns);
      file.columns.stream()
          .filter(column -> readable.stream().noneMatch(each -> each.name().equals(column.name())))
          .forEach(
              column ->
                  System.err.println(
                      Escapes.harmless(
                          "head leaves out the column "
                              + Escapes.show(column.name())
                              + ", which no field can take.")));
      readable.stream()
          .filter(column -> file.spec.format != RowFormat.JSON)
          .forEach(column -> columns.add(column.name()));
      rows.addAll(file.rows(most - rows.size(), column -> true));
    }
    if (has("--json")) {
      rows.forEach(row -> out.println(Escapes.harmless(row)));
    } else {
      printTable(rows, columns, out);
    }
  }

  private static void printTable(List<String> rows, Set<String> columns, PrintStream out)
      throws IOException {
    List<Map<String, String>> values = new ArrayList<>();
    for (String row : rows) {
      values.add(JsonText.parts(row));
      columns.addAll(values.get(values.size() - 1).keySet());
    }
    List<List<String>> lines = new ArrayList<>();
    lines.add(columns.stream().map(Head::cell).collect(toList()));
    for (Map<String, String> row : values) {
      List<String> line = new ArrayList<>();
      for (String column : columns) {
        line.add(cell(JsonText.unquoted(row.getOrDefault(column, "\"\""))));
      }
      lines.add(line);
    }
    int[] widths =
        IntStream.range(0, columns.size())
            .map(i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElse(0) + 2)
            .toArray();
    for (List<String> line : columns.isEmpty() ? Collections.<List<String>>emptyList() : lines) {
      out.println(
          IntStream.range(0, widths.length)
              .mapToObj(i -> String.format("%-" + widths[i] + "s", line.get(i)))
              .collect(joining())
              .replaceFirst(" +$", ""));
    }
  }

  private static String cell(String text) {
    return text.codePointCount(0, text.length()) <= WIDEST_CELL
        ? Escapes.harmless(text)
        : Escapes.harmless(text.substring(0, text.offsetByCodePoints(0, WIDEST_CELL - 3))) + "...";
  }
}
