package dev.annoop.tools.infer;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The fields that hold all of a sample's values. */
public final class InferredFields {
  private InferredFields() {}

  /** Refuses a column that would be lost or changed. Those in {@code texts} stay text. */
  public static List<RowField> of(Sample sample, List<String> texts) throws Refusal {
    sample.spec();
    for (String name : texts) {
      if (sample.row.fields.replace(name, new InferredType(InferredType.Basis.CELL, String.class))
          == null) {
        throw Refusal.of("--text names no column: %s.", Escapes.show(name));
      }
    }
    return of(sample.row);
  }

  private static List<RowField> of(InferredType row) throws Refusal {
    if (row.hasTooManyKeys()) {
      throw new Refusal("Its objects have too many keys to be columns. Copy it with a job.");
    }
    Set<String> kept = row.kept().keySet();
    List<RowField> fields = new ArrayList<>();
    for (Map.Entry<String, InferredType> column : row.fields.entrySet()) {
      String conflict = column.getValue().conflict();
      if (conflict != null || !kept.contains(column.getKey())) {
        throw Refusal.of(
            "No field can take the column %s%s. Copy it with a job.",
            Escapes.show(column.getKey()), conflict == null ? "" : ", which is " + conflict);
      }
      fields.add(of(column.getKey(), column.getValue()).optional(true));
    }
    return fields;
  }

  /**
   * The keys of an inner object are often data, such as 1 and -1, which a field would take for one
   * name.
   */
  private static void checkSpeltAlike(String name, InferredType object) throws Refusal {
    for (Map.Entry<String, InferredType> key : object.fields.entrySet()) {
      if (object.basis == InferredType.Basis.JSON && !key.getValue().spellings.isEmpty()) {
        throw Refusal.of(
            "The column %s has the keys %s and %s, which would become one. Copy it with a job, into"
                + " a Map if they differ.",
            Escapes.show(name),
            Escapes.show(key.getKey()),
            Escapes.show(key.getValue().spellings.iterator().next()));
      }
    }
  }

  private static RowField of(String name, InferredType inferred) throws Refusal {
    Class<?> type = inferred.fieldClass();
    if (type == List.class || type == Map.class) {
      RowField element = of(name, requireNonNull(inferred.element));
      return FileSchema.within(type, element);
    }
    if (type == Object[].class) {
      checkSpeltAlike(name, inferred);
      return RowCodec.field(name, type).inner(of(inferred));
    }
    if (type == BigDecimal.class) {
      return RowCodec.field(name, type)
          .precision(inferred.precision)
          .scale(Math.max(inferred.scale, inferred.textScale));
    }
    // Among numbers, strings kept as JSON would keep their quotes.
    return type == Object.class
        ? RowCodec.field(name, String.class)
            .json(inferred.hasBeenNested || inferred.type != Object.class)
        : RowCodec.field(name, type);
  }
}
