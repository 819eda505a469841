package dev.annoop.runtime.internal.checkpoint;

import dev.annoop.internal.PartitionTerm;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One term of a job's {@code @PartitionBy}, and its part of a partition's key. */
final class OutputTerm implements Serializable {
  private static final long serialVersionUID = 1L;

  /** From the longest to the shortest. */
  private static final List<String> UNITS = Arrays.asList("year", "month", "day", "hour");

  private static final String IDENTITY = "identity";

  /** The field's name in Java. */
  final String field;

  /** The input's field of the same name, or else the output's own. */
  final RowField read;

  /** Whether it is a bucket or a truncation, which only Iceberg's library works out. */
  final boolean hasSize;

  private final RowField written;

  /** As Iceberg spells it, such as {@code bucket[16]}. */
  private final String transform;

  private transient @Nullable DataType type;

  OutputTerm(PartitionTerm term, DataType output, @Nullable DataType input) {
    DataType.Field own = output.field(term.field).get();
    field = term.field;
    written = own.type.column;
    read = (input == null ? own : input.field(term.field).orElse(own)).type.column;
    hasSize = term.size > 0;
    transform =
        term.isIdentity() ? IDENTITY : term.transform + (hasSize ? "[" + term.size + "]" : "");
  }

  /** The type of the output's field. */
  DataType type() {
    type = type == null ? DataType.ofFields(written).fields.get(0).type : type;
    return type;
  }

  boolean isTimeUnit() {
    return UNITS.contains(transform);
  }

  /** Such as {@code day=2027-01-04}. */
  String pair(@Nullable Object value) throws IOException {
    String text = value == null || value.equals("") ? "" : text(value);
    return written.name() + "=" + text.replace("%", "%25").replace("/", "%2F");
  }

  private String text(Object value) throws IOException {
    if (isTimeUnit()) {
      LocalDateTime time =
          value instanceof Instant
              ? LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC)
              : value instanceof LocalDate
                  ? ((LocalDate) value).atStartOfDay()
                  : (LocalDateTime) value;
      return String.valueOf(
          Arrays.asList(
                  time.getYear(),
                  YearMonth.from(time),
                  time.toLocalDate(),
                  time.truncatedTo(ChronoUnit.HOURS))
              .get(UNITS.indexOf(transform)));
    }
    Object typed = value;
    if (transform.equals(IDENTITY) && type().kind != Kind.STRING) {
      typed =
          Converter.convert(
              type(),
              type().kind == Kind.DATE && value instanceof LocalDateTime
                  ? ((LocalDateTime) value).toLocalDate()
                  : value);
    }
    return typed instanceof BigDecimal
        ? ((BigDecimal) typed).stripTrailingZeros().toPlainString()
        : typed instanceof Enum ? ((Enum<?>) typed).name() : String.valueOf(typed);
  }

  /** The place of the input's term that this one follows from, or -1. */
  int placeIn(List<PartitionKeys.Term> partitioning, List<String> columns) {
    boolean isDay = transform.equals(IDENTITY) && type().kind == Kind.DATE;
    int unit = UNITS.indexOf(isDay ? "day" : transform);
    List<Integer> ofTime = new ArrayList<>();
    for (int place = 0; place < partitioning.size(); place++) {
      PartitionKeys.Term has = partitioning.get(place);
      boolean isFiner = unit >= 0 && UNITS.indexOf(has.transform) >= unit;
      if (names(has.column)
          && (isFiner
              || has.transform.equals(transform)
              || (unit >= 0 && has.transform.equals(IDENTITY)))) {
        return place;
      }
      if (isFiner) {
        ofTime.add(place);
      }
    }
    // A date that the job works out is taken for the day of the input's one time.
    return isDay && ofTime.size() == 1 && columns.stream().noneMatch(this::names)
        ? ofTime.get(0)
        : -1;
  }

  private boolean names(String column) {
    return Stream.of(written, read)
        .flatMap(each -> Stream.concat(Stream.of(each.name()), each.aliases().stream()))
        .anyMatch(name -> RowRules.matchKey(name).equals(RowRules.matchKey(column)));
  }
}
