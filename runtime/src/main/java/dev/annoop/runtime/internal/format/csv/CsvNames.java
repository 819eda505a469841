package dev.annoop.runtime.internal.format.csv;

import static java.util.stream.Collectors.toSet;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One line of delimited text, read as a header. */
public final class CsvNames {
  static final int MOST_COLUMNS = 100_000;

  /** The names as they are written. A column that has none has the empty string. */
  final List<String> written = new ArrayList<>();

  /** How many cells there are up to the last that has a name. */
  final int named;

  /** Whether each separator has a space after it, and before it. */
  final boolean spaceAfter;

  final boolean spaceBefore;

  /** Whether the file's writer puts quotes around text that needs none. */
  final boolean quotesAllText;

  /** Reads the row that the tokenizer has cut last. */
  CsvNames(CsvTokenizer tokenizer, byte[] bytes) throws MalformedRecord {
    boolean after = tokenizer.separator != ' ';
    boolean before = true;
    boolean allQuoted = true;
    int last = 0;
    for (int i = 0; i < Math.min(tokenizer.cells, MOST_COLUMNS); i++) {
      String cell = tokenizer.text(bytes, i);
      String name = nameOf(cell, tokenizer.quoted[i]);
      written.add(name);
      after &= i == 0 || (!tokenizer.quoted[i] && (cell.startsWith(" ") || cell.isEmpty()));
      before &= i == tokenizer.cells - 1 || cell.endsWith(" ");
      allQuoted &= tokenizer.quoted[i] || name.isEmpty();
      last = name.isEmpty() ? last : i + 1;
    }
    named = last;
    spaceAfter = after && named > 1;
    spaceBefore = spaceAfter && before;
    quotesAllText = allQuoted && written.stream().anyMatch(CsvNames::isPlainWord);
  }

  /** A space after each separator leaves the quotes in the name. */
  private static String nameOf(String cell, boolean quoted) {
    String name = cell.trim();
    return !quoted && name.length() > 1 && name.startsWith("\"") && name.endsWith("\"")
        ? name.substring(1, name.length() - 1)
        : name;
  }

  private static boolean isPlainWord(String name) {
    return !name.isEmpty() && name.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_');
  }

  /** The name of a column that the file gives none, by its index. */
  static String numbered(int index) {
    return "column" + (index + 1);
  }

  /** The names that fields match. R and pandas leave their first column without one. */
  List<String> forFields() {
    if (named == 0 || !written.contains("")) {
      return written;
    }
    Set<String> taken = written.stream().map(RowRules::matchKey).collect(toSet());
    List<String> names = new ArrayList<>(written);
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).isEmpty()) {
        String name = numbered(i);
        for (int copy = 1; taken.contains(name); copy++) {
          name = numbered(i) + "." + copy;
        }
        names.set(i, name);
      }
    }
    return names;
  }
}
