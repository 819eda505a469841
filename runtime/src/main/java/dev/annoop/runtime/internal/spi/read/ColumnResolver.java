package dev.annoop.runtime.internal.spi.read;

import static java.util.stream.Collectors.joining;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a row's fields among the columns of a file. */
public final class ColumnResolver {
  /** For each of the file's columns, the field that takes it, or -1. */
  public final int[] fields;

  /** The columns that the row needs and the file lacks. */
  public final List<String> missing = new ArrayList<>();

  private final List<String> names;
  private @Nullable String ambiguity;

  public ColumnResolver(RowBuilder builder, List<String> names) {
    DataType row = builder.row;
    this.names = names;
    this.fields = new int[names.size()];
    Arrays.fill(fields, -1);
    Map<String, List<Integer>> places = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      places.computeIfAbsent(RowRules.matchKey(names.get(i)), key -> new ArrayList<>()).add(i);
    }
    for (int field = 0; field < row.fields.size(); field++) {
      DataType.Field column = row.fields.get(field);
      String name = column.name;
      for (String alias : column.type.column.aliases()) {
        name = places.containsKey(RowRules.matchKey(name)) ? name : alias;
      }
      List<Integer> found = places.getOrDefault(RowRules.matchKey(name), Collections.emptyList());
      if (found.isEmpty()) {
        if (!builder.mayLack(field)) {
          missing.add(column.name);
        }
      } else if (found.size() == 1) {
        fields[found.get(0)] = field;
      } else if (Collections.frequency(names, name) == 1) {
        fields[names.indexOf(name)] = field;
      } else {
        ambiguity = "it has " + found.size() + " columns that could be " + column.name;
      }
    }
  }

  /** The index of the field that takes a column of this name, or -1. */
  public static int fieldFor(DataType row, String name) {
    return fieldsFor(row, name).mapToInt(field -> field.index).findFirst().orElse(-1);
  }

  static Stream<DataType.Field> fieldsFor(DataType row, String name) {
    String key = RowRules.matchKey(name);
    return row.fields.stream()
        .filter(field -> field.names().stream().map(RowRules::matchKey).anyMatch(key::equals));
  }

  public boolean matchesAny() {
    return ambiguity != null || Arrays.stream(fields).anyMatch(field -> field >= 0);
  }

  /** Refuses a file in which a field could be one of several columns. */
  public ColumnResolver unambiguous() throws IOException {
    if (ambiguity != null) {
      throw new IOException(ambiguity);
    }
    return this;
  }

  /** Refuses a file that cannot give the row. */
  public ColumnResolver checked() throws IOException {
    unambiguous();
    if (!missing.isEmpty()) {
      throw new IOException(explainMissing());
    }
    return this;
  }

  public String explainMissing() {
    return "it lacks "
        + String.join(", ", missing)
        + " among its columns "
        + names.stream().limit(20).map(Escapes::show).collect(joining(", "))
        + (names.size() > 20 ? ", ..." : "")
        + ". Give the field a @Column with the file's name for it, or with optional = true.";
  }
}
