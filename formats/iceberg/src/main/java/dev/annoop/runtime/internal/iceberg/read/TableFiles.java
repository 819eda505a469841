package dev.annoop.runtime.internal.iceberg.read;

import dev.annoop.runtime.internal.iceberg.schema.Binding;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** What tasks must know of a table to read any of its files. */
public final class TableFiles implements Serializable {

  private static final long serialVersionUID = 1L;

  /** The columns that rows are matched with. */
  final Schema schema;

  final @Nullable NameMapping names;

  /** The delete files that are for several data files. */
  final ArrayList<DeleteRef> shared = new ArrayList<>();

  /** By their ids, the columns that equality deletes compare. Some may have been dropped. */
  final HashMap<List<Integer>, Types.StructType> keys = new HashMap<>();

  TableFiles(Schema schema, @Nullable NameMapping names) {
    this.schema = schema;
    this.names = names;
  }

  public Binding bind(DataType row) throws Refusal {
    return new Binding(row, schema.asStruct(), names);
  }
}
