package dev.annoop.processor.model;

import com.palantir.javapoet.TypeName;
import dev.annoop.RowFormat;
import java.util.Optional;

/** The form in which a field takes a side file. */
public sealed interface SideFileModel {
  /** Empty unless it has rows. */
  default Optional<TypeName> rowType() {
    return this instanceof Rows rows
        ? Optional.of(rows.row())
        : this instanceof RowsByKey rows ? Optional.of(rows.row()) : Optional.empty();
  }

  /** One of the runtime's {@code SideFile} constants. */
  record Named(String constant) implements SideFileModel {}

  /** A list of rows. */
  record Rows(RowFormat format, TypeName row, DialectModel dialect) implements SideFileModel {}

  /** A map of rows by one of their fields. */
  record RowsByKey(
      RowFormat format, TypeName row, String key, TypeName keyType, DialectModel dialect)
      implements SideFileModel {}
}
