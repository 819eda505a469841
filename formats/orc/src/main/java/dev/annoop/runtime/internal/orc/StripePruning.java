package dev.annoop.runtime.internal.orc;

import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.DecimalColumnStatistics;
import org.apache.orc.DoubleColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TimestampColumnStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ColumnStatisticsImpl;

/**
 * Rules out a stripe, and the groups of rows at its ends, whose least and greatest values show that
 * {@code --where} wants none of them.
 */
final class StripePruning {
  private final Reader file;
  private final RowBuilder rows;

  /** By the index of its field, each column that a condition names. */
  private final Map<Integer, TypeDescription> columns = new TreeMap<>();

  private long first;
  private long end = Long.MAX_VALUE;

  StripePruning(Reader file, int[] fields, RowBuilder rows) {
    this.file = file;
    this.rows = rows;
    // Earlier writers had faults in the statistics of text, decimals and times.
    for (int i = 0;
        i < fields.length && file.getWriterVersion().includes(OrcFile.WriterVersion.ORC_517);
        i++) {
      if (fields[i] >= 0 && rows.isFilteredBy(fields[i])) {
        columns.put(fields[i], file.getSchema().getChildren().get(i));
      }
    }
  }

  boolean mayHold(int stripe) throws IOException {
    List<StripeStatistics> all =
        columns.isEmpty() ? Collections.emptyList() : file.getStripeStatistics();
    return stripe >= all.size()
        || mayHold(column -> all.get(stripe).getColumnStatistics()[column.getId()]);
  }

  /**
   * Moves a reader of one stripe to its first group that may match, and returns how many rows it
   * has passed.
   */
  long seekIn(StripeRows stripe) throws IOException {
    if (columns.isEmpty() || stripe.groups() == 0) {
      return 0;
    }
    int stride = file.getRowIndexStride();
    OrcProto.RowIndex[] index = stripe.index();
    IntSummaryStatistics groups =
        IntStream.range(0, stripe.groups())
            .filter(
                group ->
                    mayHold(
                        column ->
                            ColumnStatisticsImpl.deserialize(
                                column,
                                index[column.getId()].getEntry(group).getStatistics(),
                                file.writerUsedProlepticGregorian(),
                                true)))
            .summaryStatistics();
    first = groups.getCount() == 0 ? 0 : (long) groups.getMin() * stride;
    end = groups.getCount() == 0 ? 0 : (groups.getMax() + 1L) * stride;
    if (first > 0) {
      stripe.skip(first);
    }
    return first;
  }

  long rowsLeft(StripeInformation stripe) {
    return Math.min(end, stripe.getNumberOfRows()) - first;
  }

  private boolean mayHold(Function<TypeDescription, ColumnStatistics> statistics) {
    return columns.entrySet().stream()
        .allMatch(
            column ->
                mayMatch(column.getKey(), column.getValue(), statistics.apply(column.getValue())));
  }

  private boolean mayMatch(int field, TypeDescription type, ColumnStatistics range) {
    Kind wanted = rows.converters[field].type.kind;
    if (OrcColumns.interval(type) != null) {
      return true;
    }

    if (range.getNumberOfValues() == 0) {
      return !range.hasNull();
    }
    if (range instanceof IntegerColumnStatistics && wanted.isNumber()) {
      return rows.mayMatch(
          field,
          ((IntegerColumnStatistics) range).getMinimum(),
          ((IntegerColumnStatistics) range).getMaximum());
    }
    if (range instanceof DoubleColumnStatistics
        && (wanted == Kind.DOUBLE || wanted == Kind.FLOAT)) {
      // A NaN can hide other values from the range, and shows only in the sum.
      DoubleColumnStatistics doubles = (DoubleColumnStatistics) range;
      return !Double.isFinite(doubles.getSum())
          || rows.mayMatch(field, doubles.getMinimum(), doubles.getMaximum());
    }
    if (range instanceof DecimalColumnStatistics && wanted.isNumber()) {
      DecimalColumnStatistics decimals = (DecimalColumnStatistics) range;
      return decimals.getMinimum() == null
          || decimals.getMaximum() == null
          || rows.mayMatch(
              field,
              decimals.getMinimum().bigDecimalValue(),
              decimals.getMaximum().bigDecimalValue());
    }
    if (type.getCategory() == TypeDescription.Category.STRING
        && range instanceof StringColumnStatistics
        && wanted == Kind.STRING) {
      StringColumnStatistics texts = (StringColumnStatistics) range;
      return texts.getMinimum() == null
          || texts.getMaximum() == null
          || rows.mayMatch(field, texts.getMinimum(), texts.getMaximum());
    }
    if (range instanceof DateColumnStatistics && wanted == Kind.DATE) {
      return rows.mayMatch(
          field,
          LocalDate.ofEpochDay(((DateColumnStatistics) range).getMinimumDayOfEpoch()),
          LocalDate.ofEpochDay(((DateColumnStatistics) range).getMaximumDayOfEpoch()));
    }
    return !(range instanceof TimestampColumnStatistics)
        || mayMatchTimes(
            field, type, ((ColumnStatisticsImpl) range).serialize().getTimestampStatistics());
  }

  /** It goes by the milliseconds alone, since some writers keep no more, and some miscount it. */
  private boolean mayMatchTimes(
      int field, TypeDescription type, OrcProto.TimestampStatistics range) {
    Instant least = Instant.ofEpochMilli(range.getMinimumUtc()).minusSeconds(2);
    Instant greatest = Instant.ofEpochMilli(range.getMaximumUtc()).plusSeconds(2);
    if (least.isAfter(greatest) || least.isBefore(WritersCalendar.AGREED)) {
      return true;
    }
    Kind wanted = rows.converters[field].type.kind;
    if (OrcColumns.classOf(type) == Instant.class) {
      return wanted != Kind.INSTANT || rows.mayMatch(field, least, greatest);
    }
    // These are the readings of a clock whose zone only the stripe's footer names.
    if (wanted == Kind.INSTANT) {
      int furthest = ZoneOffset.MAX.getTotalSeconds();
      return rows.mayMatch(field, least.minusSeconds(furthest), greatest.plusSeconds(furthest));
    }
    return wanted != Kind.DATE_TIME
        || rows.mayMatch(
            field,
            LocalDateTime.ofInstant(least, ZoneOffset.UTC),
            LocalDateTime.ofInstant(greatest, ZoneOffset.UTC));
  }
}
