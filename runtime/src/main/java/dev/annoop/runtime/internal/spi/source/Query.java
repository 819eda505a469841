package dev.annoop.runtime.internal.spi.source;

import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.read.RowFilter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The rows that a job wants of an input: their columns, and the conditions of {@code --where}. */
public final class Query implements Serializable {
  private static final long serialVersionUID = 1L;

  public final RowSpec spec;

  /** As they are typed. */
  public final List<String> conditions;

  private final transient @Nullable DataType schema;

  public Query(RowSpec spec, List<String> conditions) {
    this(spec, conditions, null);
  }

  private Query(RowSpec spec, List<String> conditions, @Nullable DataType schema) {
    this.spec = spec;
    this.conditions = new ArrayList<>(conditions);
    this.schema = schema;
  }

  /** Rows in a schema that has no class. Such a query stays in this process. */
  public static Query into(DataType schema, RowSpec spec, List<String> conditions) {
    return new Query(spec, conditions, schema);
  }

  /** The columns. A task may have its own copy of the row's class, which its settings lead to. */
  public DataType row(Configuration conf) throws Refusal {
    return schema != null ? schema : DataType.ofRow(Classes.named(spec.type.getName(), conf));
  }

  public RowFilter filter(DataType row) throws Refusal {
    return new RowFilter(conditions, row);
  }

  public boolean hasConditions() {
    return !conditions.isEmpty();
  }
}
