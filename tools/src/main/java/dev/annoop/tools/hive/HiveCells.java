package dev.annoop.tools.hive;

import static java.util.stream.Collectors.toList;

import dev.annoop.Dialect;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.table.RowFile;
import dev.annoop.runtime.rows.RowField;
import dev.annoop.tools.infer.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Delimited text as Hive's SerDes cut it: line by line, and with columns by position. Each row that
 * a job reads is compared with that, and the first difference is a refusal.
 */
final class HiveCells {
  /** The SerDe for quoted cells always has an escape character, so it gets one that text lacks. */
  private static final char UNUSED = 0x7F;

  private final RowSpec spec;
  private final char separator;
  private final String firstFile;

  /** The columns of the file that has the most. */
  List<String> columns = Collections.emptyList();

  /** The cells of each header that the files have. */
  final Set<List<@Nullable String>> headers = new LinkedHashSet<>();

  HiveCells(RowFile first) {
    spec = first.spec;
    separator = spec.cellDelimiter().charAt(0);
    firstFile = first.name;
  }

  /**
   * Whether the table has only text, and a view gives its rows. The SerDe for quoted cells has no
   * types, and Spark ignores the property that skips a header.
   */
  boolean needsView() {
    return spec.header || spec.quotes();
  }

  /** Whether a blank line gives a row of nulls, which no other line can. */
  boolean isQuoted() {
    return spec.quotes();
  }

  /** The SerDe for quoted cells gives empty text for null, so the view must put null back. */
  boolean emptyIsNull() {
    return spec.quotes() && spec.dialect != null;
  }

  String rowFormat() {
    String delimiter = HiveSql.literal(spec.cellDelimiter());
    if (spec.quotes()) {
      return "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'\n"
          + "WITH SERDEPROPERTIES ('separatorChar' = "
          + delimiter
          + ", 'escapeChar' = "
          + HiveSql.literal(String.valueOf(escape()))
          + ")";
    }
    // Spark 3 ignores NULL DEFINED AS, which the shorter ROW FORMAT DELIMITED would need.
    return "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'\n"
        + "WITH SERDEPROPERTIES ('field.delim' = "
        + delimiter
        + (spec.dialect == Dialect.COPY ? ", 'escape.delim' = " + HiveSql.literal("\\") : "")
        + ", 'serialization.null.format' = "
        + HiveSql.literal(spec.nullMarker())
        + ")";
  }

  private char escape() {
    return spec.dialect == Dialect.SPARK ? '\\' : UNUSED;
  }

  /** Checks a file, and adds it to the sample. */
  void add(RowFile file, HiveLines lines, Sample sample) throws IOException {
    List<String> names = file.columns.stream().map(RowField::name).collect(toList());
    if (names.isEmpty()) {
      sample.add(file, 1, 0, row -> true);
    } else {
      checkColumns(file, names);
      if (file.spec.header) {
        addHeader(lines, names);
      }
      sample.add(file, Long.MAX_VALUE, 0, row -> check(row, names.size(), lines));
    }
    if (nextRow(lines) != null) {
      throw lines.refusal("it is no row, but would be taken for one");
    }
  }

  private void checkColumns(RowFile file, List<String> names) throws Refusal {
    if (!file.unreadable.isEmpty()) {
      throw Refusal.of(
          "The header of %s repeats a name. Give each column a name of its own.", file.name);
    }
    if (!file.spec.cellDelimiter().equals(spec.cellDelimiter())) {
      throw HiveTable.misread(file.name, "its separator is not that of " + firstFile);
    }
    for (int i = 0; i < Math.min(names.size(), columns.size()); i++) {
      if (!RowRules.matchKey(names.get(i)).equals(RowRules.matchKey(columns.get(i)))) {
        throw HiveTable.misread(
            file.name,
            String.format(
                "Hive takes columns by position, and this file has %s where those before it have"
                    + " %s",
                Escapes.show(names.get(i)), Escapes.show(columns.get(i))));
      }
    }
    columns = names.size() > columns.size() ? names : columns;
  }

  private void addHeader(HiveLines lines, List<String> names) throws IOException {
    String line = lines.next();
    while (line != null && line.isEmpty() && isQuoted()) {
      line = lines.next();
    }
    List<@Nullable String> cells = line == null ? null : split(line);
    if (cells == null || !matches(cells, names)) {
      throw lines.refusal("the header must be the first line, with no title above it");
    }
    headers.add(new ArrayList<>(cells.subList(0, names.size())));
  }

  /**
   * Whether the cells are these names. An empty cell matches any, since a job makes up its name.
   */
  private static boolean matches(List<@Nullable String> cells, List<String> names) {
    boolean matches = cells.size() >= names.size();
    for (int i = 0; matches && i < names.size(); i++) {
      String cell = Objects.toString(cells.get(i), "").trim();
      matches = cell.isEmpty() || cell.equals(names.get(i));
    }
    return matches;
  }

  /** Passes over the lines that the view leaves out. */
  private @Nullable String nextRow(HiveLines lines) throws IOException {
    for (String line; (line = lines.next()) != null; ) {
      if (line.isEmpty() ? !isQuoted() : !isHeader(line)) {
        return line;
      }
    }
    return null;
  }

  private boolean isHeader(String line) {
    List<@Nullable String> cells = headers.isEmpty() ? null : split(line);
    return cells != null
        && headers.stream()
            .anyMatch(
                own -> cells.size() >= own.size() && cells.subList(0, own.size()).equals(own));
  }

  private boolean check(Object[] row, int width, HiveLines lines) throws IOException {
    String line = nextRow(lines);
    if (line == null) {
      throw lines.refusal("a row is blank, or the same as the header");
    }
    List<@Nullable String> cells = split(line);
    if (cells == null) {
      throw lines.refusal(whyGarbled(line, row));
    }
    for (int i = 0; i < Math.max(width, cells.size()); i++) {
      String cell = i < cells.size() ? cells.get(i) : null;
      Object inHive = "".equals(cell) && (emptyIsNull() || i >= width) ? null : cell;
      Object inJob = i < width ? row[i] : null;
      if (!Objects.equals(inHive, inJob)) {
        throw lines.refusal("it would read " + show(inHive) + " where a job reads " + show(inJob));
      }
    }
    return true;
  }

  private static String show(@Nullable Object cell) {
    return cell == null ? "null" : Escapes.show(cell);
  }

  private String whyGarbled(String line, Object[] row) {
    for (Object cell : row) {
      if (cell != null && cell.toString().matches("(?s).*[\r\n].*")) {
        return "a cell has a line break, and Hive starts a row at each";
      }
    }
    return line.indexOf(escape()) >= 0
        ? "Hive would drop its " + Escapes.show(String.valueOf(escape()))
        : "it has a quote inside a cell that is not in quotes";
  }

  /** Null for a line that Hive's SerDe for quoted cells would garble. */
  private @Nullable List<@Nullable String> split(String line) {
    List<@Nullable String> cells = new ArrayList<>();
    StringBuilder cell = new StringBuilder();
    for (int start = 0, end; start <= line.length(); start = end + 1) {
      cell.setLength(0);
      end = isQuoted() ? quotedCell(line, start, cell) : bareCell(line, start, cell);
      if (end < 0) {
        return null;
      }
      boolean isNull = !isQuoted() && line.substring(start, end).equals(spec.nullMarker());
      cells.add(isNull ? null : cell.toString());
    }
    return cells;
  }

  /** Returns where the cell ends, or -1. */
  private int quotedCell(String line, int start, StringBuilder cell) {
    boolean inQuotes = line.startsWith("\"", start);
    for (int i = inQuotes ? start + 1 : start; i < line.length(); i++) {
      char c = line.charAt(i);
      char next = i + 1 < line.length() ? line.charAt(i + 1) : separator;
      if (c != '"' && c != escape()) {
        if (c == separator && !inQuotes) {
          return i;
        }
        cell.append(c);
      } else if (inQuotes && (next == '"' || (next == c && c == escape()))) {
        cell.append(next);
        i++;
      } else {
        return inQuotes && c == '"' && next == separator ? i + 1 : -1;
      }
    }
    return inQuotes ? -1 : line.length();
  }

  /** Of the escapes for control characters, Hive knows only those for line ends. */
  private int bareCell(String line, int start, StringBuilder cell) {
    int i = start;
    for (; i < line.length() && line.charAt(i) != separator; i++) {
      char c = line.charAt(i);
      if (c == '\\' && spec.dialect == Dialect.COPY && i + 1 < line.length()) {
        c = line.charAt(++i);
        int lineEnd = "nr".indexOf(c);
        c = lineEnd < 0 ? c : "\n\r".charAt(lineEnd);
      }
      cell.append(c);
    }
    return i;
  }
}
