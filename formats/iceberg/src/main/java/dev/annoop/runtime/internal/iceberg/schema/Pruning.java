package dev.annoop.runtime.internal.iceberg.schema;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Judges files by their partitions and their metrics, outside a scan of the library's. */
public final class Pruning {

  private Pruning() {}

  /**
   * A table with a name mapping may have adopted files. Their bounds were copied from their
   * footers, whatever unit or scale those have.
   */
  public static boolean hasTrueBounds(Types.NestedField column, Table table) {
    return hasOwnMetrics(column, table)
        && switch (column.type().typeId()) {
          case TIME, DECIMAL -> !mayHaveAdopted(table);
          // If a date has become a timestamp, as version 3 allows, the library takes the old
          // bounds' days for microseconds.
          case TIMESTAMP, TIMESTAMP_NANO ->
              !mayHaveAdopted(table)
                  && !hasBeen(Types.DateType.get(), column, table)
                  && (hasAllSchemas(table) || TableUtil.formatVersion(table) < 3);
          // Parquet sorts them by their bytes, and the library as signed numbers.
          case UUID -> false;
          default -> true;
        };
  }

  /** Whether the column has had this type in any of the table's schemas. */
  static boolean hasBeen(Type type, Types.NestedField column, Table table) {
    return table.schemas().values().stream()
        .anyMatch(schema -> type.equals(schema.findType(column.fieldId())));
  }

  /** Schemas are numbered from 0, and expiry may remove those that no snapshot names. */
  static boolean hasAllSchemas(Table table) {
    return Collections.max(table.schemas().keySet()) < table.schemas().size();
  }

  private static boolean mayHaveAdopted(Table table) {
    return table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING);
  }

  /**
   * An adopted file's metrics are of the column that had this name. A reader may take its values
   * from the partition, or after a rename from another column.
   */
  private static boolean hasOwnMetrics(Types.NestedField column, Table table) {
    return !mayHaveAdopted(table)
        || (Specs.transformsOf(column, table).noneMatch(Transform::isIdentity)
            && hasAllSchemas(table)
            && table.schemas().values().stream()
                    .map(schema -> schema.findColumnName(column.fieldId()))
                    .filter(Objects::nonNull)
                    .distinct()
                    .count()
                <= 1);
  }

  /**
   * Makes a filter fit for the library, which would trust false bounds and disordered partitions.
   *
   * @param strict whether it is to prove that all rows match, and not that none does
   */
  public static Expression trusted(Expression filter, Table table, boolean strict) {
    return eachCondition(
        filter,
        condition -> {
          Types.NestedField column = table.schema().findField(condition.ref().name());
          boolean isSound =
              condition.literals() == null
                  ? hasOwnMetrics(column, table)
                  : hasTrueBounds(column, table);
          return isSound ? MisplacedValues.allowFor(condition, table, strict) : unknown(strict);
        });
  }

  private static Expression eachCondition(
      Expression filter, Function<UnboundPredicate<?>, Expression> change) {
    if (filter instanceof And both) {
      return Expressions.and(
          eachCondition(both.left(), change), eachCondition(both.right(), change));
    }
    return filter instanceof UnboundPredicate<?> condition ? change.apply(condition) : filter;
  }

  /** What stands for a condition that proves nothing. */
  static Expression unknown(boolean strict) {
    return strict ? Expressions.alwaysFalse() : Expressions.alwaysTrue();
  }

  /** False only if no row of a file matches. */
  public static Predicate<ContentFile<?>> mayMatch(Expression filter, Table table) {
    return mayMatchPartition(filter, table)
        .and(new InclusiveMetricsEvaluator(table.schema(), trusted(filter, table, false))::eval);
  }

  public static Predicate<ContentFile<?>> mayMatchPartition(Expression filter, Table table) {
    Expression ordered =
        eachCondition(filter, condition -> MisplacedValues.allowFor(condition, table, false));
    return byPartition(spec -> Projections.inclusive(spec).project(ordered), table);
  }

  /** True only if all rows of a file match. */
  public static Predicate<ContentFile<?>> allMatch(Expression filter, Table table) {
    StrictMetricsEvaluator byMetrics =
        new StrictMetricsEvaluator(table.schema(), trusted(filter, table, true));
    Expression ordered =
        eachCondition(filter, condition -> MisplacedValues.allowFor(condition, table, true));
    return byPartition(spec -> Projections.strict(spec).project(ordered), table)
        .or(byMetrics::eval);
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
