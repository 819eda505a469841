package dev.annoop.runtime.internal.iceberg.schema;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.read.RowFilter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code --where} into an expression that Iceberg prunes files by. A condition is left out
 * wherever Iceberg might judge a value otherwise than Annoop, so the rows are always tested again.
 */
public final class Filters {

  private Filters() {}

  public static Expression of(RowFilter filter, DataType row, Binding binding) {
    Expression all = Expressions.alwaysTrue();
    for (Condition condition : filter.conditions()) {
      Types.NestedField column = binding.columnOf(row, condition.field());
      if (column != null) {
        all =
            Expressions.and(
                all,
                of(condition, row.fields.get(condition.field()).type, column)
                    .orElse(Expressions.alwaysTrue()));
      }
    }
    return all;
  }

  /** The other way round: it holds for no row that the conditions leave out. */
  public static Expression strict(RowFilter filter, DataType row, Binding binding) {
    Expression all = Expressions.alwaysTrue();
    for (Condition condition : filter.conditions()) {
      Types.NestedField column = requireNonNull(binding.columnOf(row, condition.field()));
      DataType field = row.fields.get(condition.field()).type;
      Optional<Expression> own = of(condition, field, column);
      if (!condition.values().isEmpty()) {
        // To Iceberg, null is less than all values and NaN greater.
        own =
            own.filter(any -> field.kind != Kind.FLOAT && field.kind != Kind.DOUBLE)
                .map(found -> Expressions.and(Expressions.notNull(column.name()), found));
      }
      all = Expressions.and(all, own.orElse(Expressions.alwaysFalse()));
    }
    return all;
  }

  private static Optional<Expression> of(
      Condition condition, DataType field, Types.NestedField column) {
    if (condition.values().isEmpty()) {
      // A file from before a column was added has no metrics for it, whatever its default is.
      return !column.type().isPrimitiveType()
              || column.initialDefault() != null
              || column.type().typeId() == Type.TypeID.UNKNOWN
          ? Optional.empty()
          : Optional.of(
              condition.matches(null)
                  ? Expressions.isNull(column.name())
                  : Expressions.notNull(column.name()));
    }
    DataType stored = Columns.scalarOf(column.type());
    boolean inexact = stored.kind == Kind.FLOAT || stored.kind == Kind.DOUBLE;
    if ((field.kind != stored.kind && !(field.kind.isIntegral() && stored.kind.isIntegral()))
        || column.type().typeId() == Type.TypeID.UNKNOWN
        || (field.kind == Kind.STRING && condition.valuesAsUtf8() == null)
        || (inexact && condition.comparison().equals("!="))) {
      return Optional.empty();
    }
    List<Object> values = new ArrayList<>();
    for (Object value : condition.values()) {
      Object literal = literal(value, stored);
      if (literal == null) {
        return Optional.empty();
      }
      values.add(literal);
    }
    String name = column.name();
    Object first = values.get(0);
    return Optional.of(
        switch (condition.comparison()) {
          case "=" -> Expressions.in(name, values);
          case "!=" -> Expressions.notEqual(name, first);
          case "<" -> Expressions.lessThan(name, first);
          case "<=" -> Expressions.lessThanOrEqual(name, first);
          case ">" -> Expressions.greaterThan(name, first);
          default -> Expressions.greaterThanOrEqual(name, first);
        });
  }

  /** Null unless the column can hold just this value, and sorts it as Annoop does. */
  private static @Nullable Object literal(Object value, DataType stored) {
    try {
      return switch (stored.kind) {
        case BOOLEAN, STRING -> value;
        case INT, LONG -> ((Number) value).longValue();
        case DECIMAL ->
            ((BigDecimal) value).setScale(stored.column.scale(), RoundingMode.UNNECESSARY);
        // Iceberg tells the two zeros apart, and has no literal for NaN.
        case FLOAT, DOUBLE -> Math.abs(((Number) value).doubleValue()) > 0 ? value : null;
        case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
        case TIME -> micros(0, ((LocalTime) value).toNanoOfDay(), stored);
        case INSTANT, DATE_TIME -> {
          Instant time =
              value instanceof LocalDateTime local
                  ? local.toInstant(ZoneOffset.UTC)
                  : (Instant) value;
          yield micros(time.getEpochSecond(), time.getNano(), stored);
        }
        // Writers disagree on how UUIDs sort.
        default -> null;
      };
    } catch (ArithmeticException e) {
      return null;
    }
  }

  /** The library takes a number for microseconds, even for a column of nanoseconds. */
  private static @Nullable Long micros(long seconds, long nanos, DataType stored) {
    long micros = Math.addExact(Math.multiplyExact(seconds, 1_000_000), nanos / 1000);
    return nanos % 1000 != 0 || (stored.keepsNanos() && Math.abs(micros) > Long.MAX_VALUE / 1000)
        ? null
        : micros;
  }

  /** Whether Iceberg takes a column's stored values as literals, and sorts them as Annoop does. */
  public static boolean sortsAlike(Type column) {
    return switch (column.typeId()) {
      case INTEGER, LONG, STRING, DECIMAL, DATE, TIME, TIMESTAMP -> true;
      default -> false;
    };
  }
}
