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
import org.apache.iceberg.types.Types;

/** Judges files by their partitions and their metrics, outside a scan of the library's. */
public final class Pruning {
  private static final long MICROS_PER_SECOND = 1_000_000;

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

  /**
   * Makes a filter fit for the library, which would trust false bounds and disordered partitions.
   *
   * @param strict whether it is to prove that all rows match, and not that none does
   */
  public static Expression trusted(Expression filter, Table table, boolean strict) {
    return eachCondition(
        filter,
        condition ->
            hasTrueBounds(table.schema().findType(condition.ref().name()), table)
                ? inOrder(condition, table, strict)
                : unknown(strict));
  }

  private static Expression eachCondition(
      Expression filter, Function<UnboundPredicate<?>, Expression> change) {
    if (filter instanceof And both) {
      return Expressions.and(
          eachCondition(both.left(), change), eachCondition(both.right(), change));
    }
    return filter instanceof UnboundPredicate<?> condition && condition.literals() != null
        ? change.apply(condition)
        : filter;
  }

  private static Expression unknown(boolean strict) {
    return strict ? Expressions.alwaysFalse() : Expressions.alwaysTrue();
  }

  /**
   * Two transforms put a few values in a partition that is out of order. Truncation takes the least
   * whole numbers round to a great one. Before 1970, the last fraction of the first second of an
   * hour falls in the hour before.
   */
  private static Expression inOrder(UnboundPredicate<?> condition, Table table, boolean strict) {
    boolean isBelow =
        condition.op() == Expression.Operation.LT || condition.op() == Expression.Operation.LT_EQ;
    boolean isAbove =
        condition.op() == Expression.Operation.GT || condition.op() == Expression.Operation.GT_EQ;
    String name = condition.ref().name();
    Types.NestedField column = table.schema().findField(name);
    if (!(isBelow || isAbove)
        || !(condition.literal().value() instanceof Number bound)
        || table.specs().values().stream()
            .flatMap(spec -> spec.getFieldsBySourceId(column.fieldId()).stream())
            .allMatch(
                field -> field.transform().isIdentity() || !field.transform().preservesOrder())) {
      return condition;
    }
    return switch (column.type().typeId()) {
      case TIMESTAMP, TIMESTAMP_NANO ->
          bound.longValue() < MICROS_PER_SECOND ? unknown(strict) : condition;
      case INTEGER, LONG -> {
        long least =
            column.type().typeId() == Type.TypeID.LONG ? Long.MIN_VALUE : Integer.MIN_VALUE;
        if (bound.longValue() <= least + widestTruncation(table, column)) {
          yield unknown(strict);
        }
        if (strict) {
          yield isAbove ? Expressions.and(condition, Expressions.notEqual(name, least)) : condition;
        }
        yield isBelow ? Expressions.or(condition, Expressions.equal(name, least)) : condition;
      }
      default -> condition;
    };
  }

  private static long widestTruncation(Table table, Types.NestedField column) {
    return table.specs().values().stream()
        .flatMap(spec -> spec.getFieldsBySourceId(column.fieldId()).stream())
        .map(field -> field.transform().toString())
        .filter(transform -> transform.startsWith("truncate"))
        .mapToLong(transform -> Long.parseLong(transform.replaceAll("\\D", "")))
        .max()
        .orElse(0);
  }

  /** False only if no row of a file matches. */
  public static Predicate<ContentFile<?>> mayMatch(Expression filter, Table table) {
    return mayMatchPartition(filter, table)
        .and(new InclusiveMetricsEvaluator(table.schema(), trusted(filter, table, false))::eval);
  }

  public static Predicate<ContentFile<?>> mayMatchPartition(Expression filter, Table table) {
    Expression ordered = eachCondition(filter, condition -> inOrder(condition, table, false));
    return byPartition(spec -> Projections.inclusive(spec).project(ordered), table);
  }

  /** True only if all rows of a file match. */
  public static Predicate<ContentFile<?>> allMatch(Expression filter, Table table) {
    StrictMetricsEvaluator byMetrics =
        new StrictMetricsEvaluator(table.schema(), trusted(filter, table, true));
    Expression ordered = eachCondition(filter, condition -> inOrder(condition, table, true));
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
