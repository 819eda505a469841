package dev.annoop.runtime.internal.iceberg.schema;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;

/** Judges files by their partitions and their metrics, outside a scan of the library's. */
public final class Pruning {
  private Pruning() {}

  /** False only if no row of a file matches. */
  public static Predicate<ContentFile<?>> mayMatch(Expression filter, Table table) {
    return mayMatchPartition(filter, table)
        .and(new InclusiveMetricsEvaluator(table.schema(), filter)::eval);
  }

  public static Predicate<ContentFile<?>> mayMatchPartition(Expression filter, Table table) {
    return byPartition(spec -> Projections.inclusive(spec).project(filter), table);
  }

  /** True only if all rows of a file match. */
  public static Predicate<ContentFile<?>> allMatch(Expression filter, Table table) {
    StrictMetricsEvaluator byMetrics = new StrictMetricsEvaluator(table.schema(), filter);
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
