package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one file holds, in the same terms for all formats. */
public final class FileSchema {
  private final List<RowField> columns;
  private final String delimiter;
  private final @Nullable String fault;

  /**
   * The name of each column's stored type, by a path such as {@code address.city}. All spellings of
   * a type have one name. It is empty for text.
   */
  final Map<String, String> types;

  private FileSchema(
      List<RowField> columns, Map<String, String> types, String delimiter, @Nullable String fault) {
    this.columns = columns;
    this.types = types;
    this.delimiter = delimiter;
    this.fault = fault;
  }

  public static FileSchema ofBinary(List<RowField> columns, Map<String, String> types) {
    return new FileSchema(columns, types, "", null);
  }

  public static FileSchema ofText(List<RowField> columns, String delimiter) {
    return new FileSchema(columns, Collections.emptyMap(), delimiter, null);
  }

  /** A file whose values are no rows has no columns to give, and none to conflict with. */
  public static FileSchema withoutRows(String reason) {
    return new FileSchema(Collections.emptyList(), Collections.emptyMap(), "", reason);
  }

  /**
   * Fields that read all that the file holds. Delimited cells are text, and a JSON object is one
   * {@code rest} field. A column that no field can hold has the class {@code Void}. One that the
   * file's own types call a plain number has the pattern {@code epoch-micros} or {@code interval},
   * which is not for reading.
   */
  public List<RowField> columns() throws IOException {
    if (fault != null) {
      throw new IOException(fault);
    }
    return columns;
  }

  /** Adds the delimiter that the file was found to have. */
  public RowSpec complete(RowSpec spec) {
    return delimiter.isEmpty() ? spec : spec.withDelimiter(delimiter);
  }

  /** A list or a map of what a field holds, under that field's name. */
  public static RowField within(Class<?> collection, RowField element) {
    List<Class<?>> classes = new ArrayList<>(element.classes);
    classes.add(0, collection);
    return RowCodec.field(element.javaName, classes.toArray(new Class<?>[0]))
        .precision(element.precision())
        .scale(element.scale())
        .pattern(element.pattern())
        .inner(element.inner());
  }
}
