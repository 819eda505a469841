package dev.annoop.tools.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.format.JsonText;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.table.RowFile;
import dev.annoop.runtime.internal.spi.table.Services;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.runtime.rows.RowField;
import dev.annoop.tools.infer.ColumnNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** The command that prints the first rows of a file or a table. */
final class Head extends ReadingCommand {
  private static final int WIDEST_CELL = 60;

  private final Set<String> columns = new LinkedHashSet<>();
  private final List<Map<String, String>> cells = new ArrayList<>();
  private final Set<String> leftOut = new HashSet<>();

  @Option(names = "-n", paramLabel = "ROWS", description = "How many (default: 10).")
  private int wanted = 10;

  @Option(names = "--json", arity = "0", description = "Print JSON lines, with no value cut short.")
  private boolean json;

  Head() {
    super("head", "PATH", "Prints the first rows of a file or a table.");
  }

  @Override
  void run(Table table, PrintStream out) throws IOException {
    if (wanted < 1 || wanted > 999_999) {
      throw new Refusal("-n takes a number from 1 to 999999.");
    }
    try {
      for (Table.Part part : table.parts()) {
        if (!part.open(file -> show(file, out))) {
          break;
        }
      }
    } catch (IOException e) {
      // The rows before a bad one help to find what is wrong with it.
      if (!cells.isEmpty()) {
        printTable(out);
      }
      throw e;
    }
    if (!json && !columns.isEmpty()) {
      printTable(out);
    }
  }

  private boolean show(RowFile file, PrintStream out) throws IOException {
    for (String column : file.unreadable) {
      if (leftOut.add(column)) {
        System.err.println(
            "head leaves out the column " + Escapes.show(column) + ", which no field can take.");
      }
    }
    if (file.spec.format != RowFormat.JSON) {
      Set<String> names = new LinkedHashSet<>();
      file.readable.stream().map(RowField::name).forEach(names::add);
      columns.addAll(ColumnNames.match(names, columns).values());
    }
    FormatWriting format = Services.get().format(RowFormat.JSON, getConf()).writing(getConf());
    DataType type = DataType.ofFields(file.readable.toArray(new RowField[0]));
    file.read(
        file.readable,
        0,
        values -> {
          ByteArrayOutputStream line = new ByteArrayOutputStream();
          try (RowWriter writer =
              format.writer(line, file.spec, type, null, Heap.ofThisProcess())) {
            writer.write(values);
          }
          String row = line.toString(UTF_8.name()).trim();
          if (json) {
            out.println(Escapes.harmless(row));
          } else {
            keep(JsonText.parts(row));
          }
          return --wanted > 0;
        });
    return wanted > 0;
  }

  private void keep(Map<String, String> values) throws IOException {
    Map<String, String> names = ColumnNames.match(values.keySet(), columns);
    columns.addAll(names.values());
    Map<String, String> row = new HashMap<>();
    for (Map.Entry<String, String> value : values.entrySet()) {
      row.put(names.get(value.getKey()), cell(JsonText.unquoted(value.getValue())));
    }
    cells.add(row);
  }

  private void printTable(PrintStream out) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(columns.stream().map(Head::cell).collect(toList()));
    for (Map<String, String> row : cells) {
      lines.add(columns.stream().map(column -> row.getOrDefault(column, "")).collect(toList()));
    }
    int[] widths =
        IntStream.range(0, columns.size())
            .map(i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElse(0) + 2)
            .toArray();
    for (List<String> line : lines) {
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
