package dev.annoop.runtime.internal.iceberg.schema;

import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Iceberg's transforms put a few values in a partition that is out of order, and its filters then
 * miss them. Truncation takes the least whole numbers round to a great one. Before 1970, the last
 * fraction of an hour's first second falls in the hour before.
 */
final class MisplacedValues {
  private static final long SECOND = 1_000_000;

  /** In microseconds. A column of nanoseconds holds no earlier time. */
  private static final long EARLIEST = Long.MIN_VALUE / 1000 + SECOND;

  private MisplacedValues() {}

  /**
   * A condition that judges partitions rightly in the place of this one.
   *
   * @param strict whether it is to prove that all rows match, and not that none does
   */
  static Expression allowFor(UnboundPredicate<?> condition, Table table, boolean strict) {
    Types.NestedField column = table.schema().findField(condition.ref().name());
    return switch (column.type().typeId()) {
      case INTEGER, LONG -> ofNumber(condition, column, table, strict);
      case TIMESTAMP, TIMESTAMP_NANO ->
          isRange(condition)
                  && Specs.transformsOf(column, table)
                      .anyMatch(transform -> transform.preservesOrder() && !transform.isIdentity())
              ? ofTime(condition, strict)
              : condition;
      default -> condition;
    };
  }

  private static Expression ofNumber(
      UnboundPredicate<?> condition, Types.NestedField column, Table table, boolean strict) {
    long width =
        Specs.transformsOf(column, table)
            .map(Transform::toString)
            .filter(transform -> transform.startsWith("truncate"))
            .mapToLong(transform -> Long.parseLong(transform.replaceAll("\\D", "")))
            .max()
            .orElse(0);
    boolean isLong = column.type().typeId() == Type.TypeID.LONG;
    // If the column has been widened, no value leads to the partition that the least ints are in.
    if (width > 0
        && isLong
        && (Pruning.hasBeen(Types.IntegerType.get(), column, table)
            || !Pruning.hasAllSchemas(table))) {
      return Pruning.unknown(strict);
    }
    if (width == 0 || !isRange(condition)) {
      return condition;
    }
    long least = isLong ? Long.MIN_VALUE : Integer.MIN_VALUE;
    if (boundOf(condition) <= least + width) {
      return Pruning.unknown(strict);
    }
    String name = condition.ref().name();
    if (strict) {
      return isBelow(condition)
          ? condition
          : Expressions.and(condition, Expressions.notEqual(name, least));
    }
    return isBelow(condition)
        ? Expressions.or(condition, Expressions.equal(name, least))
        : condition;
  }

  /** Moves an old bound by a second, to the safe side. */
  private static Expression ofTime(UnboundPredicate<?> condition, boolean strict) {
    long micros = boundOf(condition);
    if (micros >= SECOND) {
      return condition;
    }
    return micros < EARLIEST
        ? Pruning.unknown(strict)
        : Expressions.predicate(
            condition.op(),
            condition.ref().name(),
            micros + (isBelow(condition) == strict ? -SECOND : SECOND));
  }

  private static boolean isRange(UnboundPredicate<?> condition) {
    return isBelow(condition)
        || condition.op() == Expression.Operation.GT
        || condition.op() == Expression.Operation.GT_EQ;
  }

  private static boolean isBelow(UnboundPredicate<?> condition) {
    return condition.op() == Expression.Operation.LT
        || condition.op() == Expression.Operation.LT_EQ;
  }

  private static long boundOf(UnboundPredicate<?> condition) {
    return ((Number) condition.literal().value()).longValue();
  }
}
