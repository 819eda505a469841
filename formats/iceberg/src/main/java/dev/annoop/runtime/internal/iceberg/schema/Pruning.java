package dev.annoop.runtime.internal.iceberg.schema;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;

/** Judges files by their partitions and their metrics, outside a scan of the library's. */
public final class Pruning {
  private Pruning() {}

  /**
   * A table with a name mapping may have adopted files. Their bounds were copied from their
   * footers, whatever unit or scale those have.
   */
  public static boolean hasTrueBounds(Type column, Table table) {
    return switch (column.typeId()) {
      case TIME, TIMESTAMP, TIMESTAMP_NANO, DECIMAL ->
          !table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING);
      // Parquet sorts them by their bytes, and the library as signed numbers.
      case UUID -> false;
      default -> true;
    };
  }

  /** Puts another expression in the place of each condition that false bounds would judge. */
  public static Expression forBounds(Expression filter, Table table, Expression unknown) {
    if (filter instanceof And both) {
      return Expressions.and(
          forBounds(both.left(), table, unknown), forBounds(both.right(), table, unknown));
    }
    return filter instanceof UnboundPredicate<?> condition
            && condition.literals() != null
            && !hasTrueBounds(table.schema().findType(condition.ref().name()), table)
        ? unknown
        : filter;
  }

  /** False only if no row of a file matches. */
  public static Predicate<ContentFile<?>> mayMatch(Expression filter, Table table) {
    return mayMatchPartition(filter, table)
        .and(
            new InclusiveMetricsEvaluator(
                    table.schema(), forBounds(filter, table, Expressions.alwaysTrue()))
                ::eval);
  }

  public static Predicate<ContentFile<?>> mayMatchPartition(Expression filter, Table table) {
    return byPartition(spec -> Projections.inclusive(spec).project(filter), table);
  }

  /** True only if all rows of a file match. */
  public static Predicate<ContentFile<?>> allMatch(Expression filter, Table table) {
    StrictMetricsEvaluator byMetrics =
        new StrictMetricsEvaluator(
            table.schema(), forBounds(filter, table, Expressions.alwaysFalse()));
    return byPartition(spec -> Projections.strict(spec).project(filter), table).or(byMetrics::eval);
  }

  private static Predicate<ContentFile<?>> byPartition(
      Function<PartitionSpec, Expression> projection, Table table) {
    Map<Integer, Evaluator> bySpec = new HashMap<>();
    return file ->
        bySpec
            .computeIfAbsent(
                file.specId(),
                id ->
                    new Evaluator(
                        Specs.byId(table, id).partitionType(),
                        projection.apply(Specs.byId(table, id))))
            .eval(file.partition());
  }
}
