package dev.annoop.runtime.internal.shuffle.encode;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.row.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some fields of a row, as a key to sort the row by. */
public final class FieldKey {
  /** The key's type, whose values are arrays of the fields. */
  public final DataType type;

  private final DataType row;
  private final DataType.Field[] fields;
  private final @Nullable Object[] values;

  /** Each entry is a field's name, perhaps followed by {@code desc}. */
  public FieldKey(DataType row, List<String> entries) {
    this.row = row;
    type = row.select(entries);
    fields =
        type.fields.stream()
            .map(field -> row.field(field.javaName()).get())
            .toArray(DataType.Field[]::new);
    values = new Object[fields.length];
  }

  /** Returns a row's key, in an array that the next call overwrites. */
  public Object of(@Nullable Object value) {
    requireNonNull(value, "A row cannot be null.");
    for (int i = 0; i < fields.length; i++) {
      values[i] = row.get(value, fields[i]);
    }
    return values;
  }
}
