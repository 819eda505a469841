package dev.annoop.runtime.internal.write;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Shape;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps text such as {@code Foo@1b6d3586} out of the output. */
public final class TextForms {
  private static final ClassValue<Boolean> HAS_TEXT =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Classes.overrides(type, "toString");
        }
      };

  private TextForms() {}

  /** Null unless the class is a row, which as text is its fields. */
  public static @Nullable Shape row(Class<?> type) {
    return Shape.of(type).filter(shape -> shape.kind == Kind.ROW).orElse(null);
  }

  /** Why values of this class cannot be written as text. */
  public static Optional<String> fault(Class<?> type) {
    Shape row = row(type);
    if (row != null) {
      return row.columns.stream()
          .filter(column -> column.shape.kind.isNested())
          .findFirst()
          .map(
              column ->
                  "Text cannot hold the nested field "
                      + column.field
                      + " of "
                      + type.getName()
                      + ". Write JSON, Avro or Parquet.");
    }
    return HAS_TEXT.get(type)
        ? Optional.empty()
        : Optional.of(
            type.getTypeName()
                + " has no toString(), so the output would hold text such as Foo@1b6d3586. Add one,"
                + " or use another output format.");
  }
}
