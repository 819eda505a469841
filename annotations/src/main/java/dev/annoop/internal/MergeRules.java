package dev.annoop.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the processor and the runtime must agree on about {@code @MergeBy}. */
public final class MergeRules {
  /** What the rules must know of a field's type. */
  public enum FieldKind {
    BOOLEAN,
    ENUM,
    OTHER_VALUE,
    NESTED
  }

  private MergeRules() {}

  /** Why a row with these fields cannot be merged so, to follow "because". */
  public static Optional<String> fault(
      List<String> key,
      List<String> latest,
      String deleteIf,
      Map<String, FieldKind> fields,
      List<String> partitionBy) {
    if (key.isEmpty()) {
      return Optional.of("key names no field. Give at least one");
    }
    List<String> named = new ArrayList<>(key);
    named.addAll(latest);
    if (!deleteIf.isEmpty()) {
      named.add(deleteIf);
    }
    for (String name : named) {
      FieldKind kind = fields.get(name);
      if (kind == null) {
        return Optional.of(
            "it has no field '" + name + "'. Use one of " + String.join(", ", fields.keySet()));
      }
      if (Collections.frequency(named, name) > 1) {
        return Optional.of(name + " is named twice. Remove one");
      }
      if (name.equals(deleteIf) ? kind != FieldKind.BOOLEAN : kind == FieldKind.NESTED) {
        return Optional.of(
            name
                + (name.equals(deleteIf)
                    ? " is no boolean. Give deleteIf a field that is"
                    : " is a list, a map or a row. Use a field that is one value"));
      }
      if (kind == FieldKind.ENUM && latest.contains(name)) {
        return Optional.of(name + " is an enum, whose order a table does not keep. Use a number");
      }
    }
    return partitionBy.stream().anyMatch(term -> PartitionTerm.of(term).field.equals(deleteIf))
        ? Optional.of(
            deleteIf + " is not stored, and so cannot be in @PartitionBy. Remove it there")
        : Optional.empty();
  }
}
