package dev.annoop.runtime.internal.parquet.read;

import dev.annoop.runtime.internal.spi.row.Kind;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Tells what a group of a Parquet schema stands for. */
final class Nesting {
  private Nesting() {}

  /** Null for a group that is no row, list or map. */
  static @Nullable Kind kindOf(GroupType group) {
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    if (logical == null) {
      return Kind.ROW;
    }
    if (logical.equals(LogicalTypeAnnotation.listType())) {
      return Kind.LIST;
    }
    return logical.equals(LogicalTypeAnnotation.mapType())
            || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation
        ? Kind.MAP
        : null;
  }

  /**
   * Older writers have no group between a list and its elements. These are the format's rules for
   * telling.
   */
  static boolean isElement(Type entry, GroupType list) {
    return entry.isPrimitive()
        || entry.asGroupType().getFieldCount() > 1
        || entry.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
        || entry.getName().equals("array")
        || entry.getName().equals(list.getName() + "_tuple");
  }
}
