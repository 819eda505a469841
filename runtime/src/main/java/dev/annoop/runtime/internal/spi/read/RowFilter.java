package dev.annoop.runtime.internal.spi.read;

import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The conditions of {@code --where} on one input's rows. One on a partition column goes by the
 * folder.
 */
public final class RowFilter {
  private final DataType row;
  private final List<Condition> all = new ArrayList<>();

  /** Those that the current file's folders have not decided. */
  private Condition[] open = {};

  public RowFilter(List<String> conditions, DataType row) throws Refusal {
    this.row = row;
    for (String condition : conditions) {
      all.add(new Condition(condition, row));
    }
  }

  public List<Condition> conditions() {
    return Collections.unmodifiableList(all);
  }

  /** Whether rows can match below folders that give these raw values, by the field's index. */
  public boolean mayHold(Map<Integer, @Nullable Object> folderValues, boolean isFile) {
    for (Condition condition : all) {
      if (folderValues.containsKey(condition.field.index)
          && !mayMatch(condition, folderValues.get(condition.field.index), isFile)) {
        return false;
      }
    }
    return true;
  }

  private static boolean mayMatch(Condition condition, @Nullable Object raw, boolean isFile) {
    if (raw == null) {
      // Only a file's name can tell empty text from null.
      return condition.matches(null)
          || (!isFile && condition.field.type.kind == Kind.STRING && condition.matches(""));
    }
    try {
      return condition.matches(Converter.convert(condition.field.type, raw));
    } catch (IOException e) {
      // The reader reports it, with the file.
      return true;
    }
  }

  /** Returns false if the folders rule the file out, as they may an archive's member. */
  public boolean startFile(Map<Integer, @Nullable Object> folderValues) {
    open =
        all.stream()
            .filter(condition -> !folderValues.containsKey(condition.field.index))
            .toArray(Condition[]::new);
    return mayHold(folderValues, true);
  }

  /** The conditions that each of the current file's rows must be tested by. */
  public List<Condition> open() {
    return Arrays.asList(open);
  }

  public boolean matches(Object value) {
    for (Condition condition : open) {
      if (!condition.matches(row.get(value, condition.field))) {
        return false;
      }
    }
    return true;
  }

  boolean concerns(int field) {
    return Arrays.stream(open)
        .anyMatch(condition -> condition.field.index == field && !condition.takesUnranged());
  }

  boolean mayMatch(int field, Object least, Object greatest) {
    return Condition.isNaN(least)
        || Condition.isNaN(greatest)
        || Arrays.stream(open)
            .allMatch(
                condition ->
                    condition.field.index != field
                        || condition.takesUnranged()
                        || condition.mayMatch(least, greatest));
  }
}
