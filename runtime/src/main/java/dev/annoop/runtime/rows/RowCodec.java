package dev.annoop.runtime.rows;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The base of the class that is generated for each {@link dev.annoop.Row}. It lists the row's
 * fields, and moves them between a row and the shuffle or a file.
 *
 * @param <R> the row
 */
public abstract class RowCodec<R> {
  private final List<RowField> fields;

  /** The fields are the row's, in the order declared. */
  protected RowCodec(RowField... fields) {
    this.fields = Collections.unmodifiableList(Arrays.asList(fields.clone()));
  }

  /**
   * A field. For a list or a map, the classes that follow are those of its elements, from the
   * outside in.
   */
  public static RowField field(String name, Class<?>... classes) {
    return new RowField(name, Arrays.asList(classes.clone()));
  }

  /** The row's fields, in the order declared. */
  public final List<RowField> fields() {
    return fields;
  }

  /** Creates a row, with a reader for each field. */
  public abstract R read(FieldReader[] in) throws IOException;

  /** Writes a row, with a writer for each field. */
  public abstract void write(R row, FieldWriter[] out) throws IOException;

  /** The field at this index. */
  public abstract @Nullable Object get(R row, int field);
}
