package dev.annoop.runtime.internal.request;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Deals the conditions of {@code --where} to a run's inputs, and notes which have found one. */
public final class Conditions {
  private final Set<String> taken = new HashSet<>();

  /** The fields that a condition could have named. */
  private final Set<String> fields = new LinkedHashSet<>();

  /**
   * The conditions that an input's rows have the fields for, without the input's name before them.
   *
   * @param input the name of its option, or ""
   * @param anyInput whether a condition that names no input is for each, as in a workflow
   */
  public List<String> take(List<String> conditions, DataType row, String input, boolean anyInput)
      throws Refusal {
    List<String> own = new ArrayList<>();
    for (String condition : conditions) {
      boolean named = condition.trim().startsWith(input + ".");
      String bare =
          named
              ? condition.substring(condition.indexOf(input + ".") + input.length() + 1)
              : condition;
      if ((named || input.isEmpty() || anyInput) && Condition.appliesTo(bare, row)) {
        own.add(bare);
        taken.add(condition);
      }
    }
    row.fields.stream()
        .filter(field -> !field.type.kind.isNested())
        .forEach(field -> fields.add((input.isEmpty() ? "" : input + ".") + field.javaName()));
    return own;
  }

  public void checkAllTaken(List<String> conditions, boolean namesInputs) throws Refusal {
    for (String condition : conditions) {
      if (!taken.contains(condition)) {
        throw Refusal.of(
            "--where %s names no field of the input's rows. %s%s",
            Escapes.show(condition),
            fields.isEmpty()
                ? "It needs a mapper with @InputRows."
                : "Use one of " + String.join(", ", fields) + ".",
            namesInputs ? " Put the input's name before the field." : "");
      }
    }
  }
}
