package dev.annoop.runtime.internal.spi.row;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.rows.FieldReader;
import dev.annoop.runtime.rows.FieldWriter;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the codec of a row's class, or makes one for a schema that has no class. */
final class RowCodecs {
  private RowCodecs() {}

  static @Nullable RowCodec<Object> generatedFor(Class<?> row) {
    try {
      return Classes.erased(
          Classes.create(
              Class.forName(RowRules.generatedName(row.getName()), true, row.getClassLoader())));
    } catch (ClassNotFoundException e) {
      if (isFromEarlierAnnoop(row)) {
        throw new UncheckedIOException(new Refusal(explainMissing(row)));
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static RowCodec<Object> of(Class<?> row) {
    return requireNonNull(generatedFor(row), () -> explainMissing(row));
  }

  private static boolean isFromEarlierAnnoop(Class<?> row) {
    return row.getClassLoader() != null
        && row.getResource(
                "/" + row.getName().replace('$', '_').replace('.', '/') + "AnnoopRow.class")
            != null;
  }

  static String explainMissing(Class<?> row) {
    return isFromEarlierAnnoop(row)
        ? "The row "
            + row.getName()
            + " was compiled with an earlier Annoop. Rebuild its jar from clean."
        : row.getName()
            + " is not a @Row, or the job's jar lacks its generated class "
            + RowRules.generatedName(row.getName())
            + ".";
  }

  static RowCodec<Object> ofArrays(List<RowField> fields) {
    return new RowCodec<Object>(fields.toArray(new RowField[0])) {
      @Override
      public Object read(FieldReader[] in) throws IOException {
        @Nullable Object[] row = new Object[in.length];
        for (int i = 0; i < row.length; i++) {
          row[i] = in[i].read();
        }
        return row;
      }

      @Override
      public void write(Object row, FieldWriter[] out) throws IOException {
        for (int i = 0; i < out.length; i++) {
          out[i].write(get(row, i));
        }
      }

      @Override
      public @Nullable Object get(Object row, int field) {
        return ((Object[]) row)[field];
      }
    };
  }
}
