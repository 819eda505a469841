package dev.annoop.runtime.internal.iceberg.schema;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionField;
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
import org.apache.iceberg.transforms.Transform;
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
  public static boolean hasTrueBounds(Types.NestedField column, Table table) {
    return hasOwnMetrics(column, table)
        && switch (column.type().typeId()) {
          case TIME, TIMESTAMP, TIMESTAMP_NANO, DECIMAL -> !mayHaveAdopted(table);
          // Parquet sorts them by their bytes, and the library as signed numbers.
          case UUID -> false;
          default -> true;
        };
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
        || (termsOf(column, table).noneMatch(Transform::isIdentity)
            && table.schemas().values().stream()
                    .map(schema -> schema.findColumnName(column.fieldId()))
                    .filter(Objects::nonNull)
                    .distinct()
                    .count()
                <= 1);
  }

  /** The transforms of a column in any of the table's partitionings. */
  private static Stream<Transform<?, ?>> termsOf(Types.NestedField column, Table table) {
    return table.specs().values().stream()
        .flatMap(spec -> spec.getFieldsBySourceId(column.fieldId()).stream())
        .map(PartitionField::transform);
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
          return isSound ? inOrder(condition, table, strict) : unknown(strict);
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

  private static Expression unknown(boolean strict) {
    return strict ? Expressions.alwaysFalse() : Expressions.alwaysTrue();
  }

  /**
   * Two transforms put a few values in a partition that is out of order. Truncation takes the least
   * whole numbers round to a great one. Before 1970, the last fraction of the first second of an
   * hour falls in the hour before, so a bound there moves by a second.
   */
  private static Expression inOrder(UnboundPredicate<?> condition, Table table, boolean strict) {
    boolean isBelow =
        condition.op() == Expression.Operation.LT || condition.op() == Expression.Operation.LT_EQ;
    boolean isAbove =
        condition.op() == Expression.Operation.GT || condition.op() == Expression.Operation.GT_EQ;
    String name = condition.ref().name();
    Types.NestedField column = table.schema().findField(name);
    // No long is truncated to the partition in which the least ints were put.
    if (column.type().typeId() == Type.TypeID.LONG
        && widestTruncation(table, column) > 0
        && table.schemas().values().stream()
            .anyMatch(
                schema -> Types.IntegerType.get().equals(schema.findType(column.fieldId())))) {
      return unknown(strict);
    }
    if (!(isBelow || isAbove)
        || !(condition.literal().value() instanceof Number bound)
        || termsOf(column, table).allMatch(term -> term.isIdentity() || !term.preservesOrder())) {
      return condition;
    }
    return switch (column.type().typeId()) {
      case TIMESTAMP, TIMESTAMP_NANO ->
          bound.longValue() >= MICROS_PER_SECOND
              ? condition
              : bound.longValue() < Long.MIN_VALUE / 1000 + MICROS_PER_SECOND
                  ? unknown(strict)
                  : Expressions.predicate(
                      condition.op(),
                      name,
                      bound.longValue()
                          + (isBelow == strict ? -MICROS_PER_SECOND : MICROS_PER_SECOND));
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
    return termsOf(column, table)
        .map(Transform::toString)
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
