package dev.annoop.runtime.internal.checkpoint;

import static java.util.stream.Collectors.toList;

import dev.annoop.internal.PartitionTerm;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import dev.annoop.runtime.rows.RowField;
import dev.annoop.runtime.rows.Term;
import java.io.IOException;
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
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the partitions that a job's {@code @PartitionBy} makes. Empty text and null have one
 * key, as they have one folder.
 */
final class OutputPartitions implements PartitionKeys {
  private static final long serialVersionUID = 1L;

  /** From the longest to the shortest. */
  private static final List<String> UNITS = Arrays.asList("year", "month", "day", "hour");

  private static final String IDENTITY = "identity";

  private final ArrayList<String> transforms = new ArrayList<>();
  private final ArrayList<String> fields = new ArrayList<>();
  private final RowField[] written;

  /** For each term, the input's field of the same name, or else the output's own. */
  private final RowField[] read;

  private transient @Nullable DataType writtenRow;
  private transient @Nullable DataType readRow;

  /**
   * @param input null for an input that has no rows
   */
  OutputPartitions(OutputSpec output, @Nullable DataType input) throws Refusal {
    DataType row = DataType.ofRow(output.value);
    written = new RowField[output.partitionBy.size()];
    read = new RowField[written.length];
    for (int i = 0; i < written.length; i++) {
      PartitionTerm term = PartitionTerm.of(output.partitionBy.get(i));
      DataType.Field field = row.field(term.field).get();
      transforms.add(
          term.isIdentity()
              ? IDENTITY
              : term.transform + (term.size > 0 ? "[" + term.size + "]" : ""));
      fields.add(term.field);
      written[i] = field.type.column;
      read[i] = (input == null ? field : input.field(term.field).orElse(field)).type.column;
    }
  }

  @Override
  public String of(List<@Nullable Object> values) throws IOException {
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < values.size(); i++) {
      key.append(pair(i, values.get(i))).append('/');
    }
    return key.toString();
  }

  private String pair(int term, @Nullable Object value) throws IOException {
    String text = value == null || value.equals("") ? "" : text(term, value);
    return written[term].name() + "=" + text.replace("%", "%25").replace("/", "%2F");
  }

  private String text(int term, Object value) throws IOException {
    String transform = transforms.get(term);
    if (UNITS.contains(transform)) {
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
    writtenRow = writtenRow == null ? DataType.ofFields(written) : writtenRow;
    DataType type = writtenRow.fields.get(term).type;
    Object typed = value;
    if (transform.equals(IDENTITY) && type.kind != Kind.STRING) {
      typed =
          Converter.convert(
              type,
              type.kind == Kind.DATE && value instanceof LocalDateTime
                  ? ((LocalDateTime) value).toLocalDate()
                  : value);
    }
    return typed instanceof BigDecimal
        ? ((BigDecimal) typed).stripTrailingZeros().toPlainString()
        : typed instanceof Enum ? ((Enum<?>) typed).name() : String.valueOf(typed);
  }

  /**
   * A field is taken for the partition's if it has the same name and type. So is a key that is a
   * date.
   */
  @Override
  public Guard guard() {
    return new RowGuard();
  }

  private final class RowGuard implements Guard {
    /** For each term, the last value that has passed, and in which partition. */
    private final Object[] passed = new Object[written.length];

    private final String[] passedIn = new String[written.length];

    @Override
    public void check(Object key, Object value, String partition) throws IOException {
      for (int term = 0; term < written.length; term++) {
        if (transforms.get(term).contains("[")) {
          continue;
        }
        if (value instanceof Batch) {
          check((Batch) value, term, partition);
        } else {
          check(term, valueIn(key, value, term), partition);
        }
      }
    }

    private void check(Batch batch, int term, String partition) throws IOException {
      DataType.Field field = fieldIn(DataType.rowOrNull(batch.rowClass()), term);
      for (int i = 0; field != null && i < batch.count(); i++) {
        check(term, batch.vector(field.index).get(batch.row(i)), partition);
      }
    }

    private void check(int term, @Nullable Object own, String partition) throws IOException {
      if (own == null || (own.equals(passed[term]) && partition.equals(passedIn[term]))) {
        return;
      }
      String has = pair(term, own);
      if (!has.equals(partition.split("/", -1)[term])) {
        throw FatalException.of(
            "it has written a row for %s from the input's partition %s. Under --only-changed, each"
                + " row must stay in the partition that it has come from, so partition the input by"
                + " what the job works out.",
            Escapes.show(has), Escapes.show(partition.replaceFirst("/$", "")));
      }
      passed[term] = own;
      passedIn[term] = partition;
    }

    private @Nullable Object valueIn(Object key, Object value, int term) {
      for (Object side : new Object[] {value, key}) {
        DataType row = side == null ? null : DataType.rowOrNull(side.getClass());
        DataType.Field field = fieldIn(row, term);
        if (row != null && field != null) {
          return row.get(side, field);
        }
      }
      return written[term].classes.get(0) == LocalDate.class && key instanceof LocalDate
          ? key
          : null;
    }

    private DataType.@Nullable Field fieldIn(@Nullable DataType row, int term) {
      DataType.Field field = row == null ? null : row.field(fields.get(term)).orElse(null);
      return field != null && field.type.kind == Kind.of(written[term].classes.get(0))
          ? field
          : null;
    }
  }

  @Override
  public @Nullable String ofFolders(String path) throws IOException {
    readRow = readRow == null ? DataType.ofFields(read) : readRow;
    Map<Integer, @Nullable Object> raw = PartitionFolders.valuesIn(path, readRow);
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < read.length; i++) {
      if (!raw.containsKey(i) || transforms.get(i).contains("[")) {
        return null;
      }
      Object value = raw.get(i);
      DataType type =
          (UNITS.contains(transforms.get(i)) && readRow.fields.get(i).type.kind == Kind.STRING
                  ? DataType.ofFields(written)
                  : readRow)
              .fields.get(i).type;
      values.add(value == null ? null : Converter.convert(type, value));
    }
    return of(values);
  }

  @Override
  public @Nullable Mapping from(List<Term> partitioning, List<String> columns) {
    int[] places =
        IntStream.range(0, written.length)
            .map(term -> placeOf(term, partitioning, columns))
            .toArray();
    if (IntStream.of(places).anyMatch(place -> place < 0)) {
      return null;
    }
    return values -> of(IntStream.of(places).mapToObj(values::get).collect(toList()));
  }

  private int placeOf(int term, List<Term> partitioning, List<String> columns) {
    String wanted = transforms.get(term);
    boolean isDay = wanted.equals(IDENTITY) && written[term].classes.get(0) == LocalDate.class;
    int unit = UNITS.indexOf(isDay ? "day" : wanted);
    List<Integer> ofTime = new ArrayList<>();
    for (int place = 0; place < partitioning.size(); place++) {
      Term has = partitioning.get(place);
      boolean isFiner = unit >= 0 && UNITS.indexOf(has.transform) >= unit;
      if (names(term, has.column)
          && (isFiner
              || has.transform.equals(wanted)
              || (unit >= 0 && has.transform.equals(IDENTITY)))) {
        return place;
      }
      if (isFiner) {
        ofTime.add(place);
      }
    }
    // A date that the job works out is taken for the day of the input's one time.
    return isDay && ofTime.size() == 1 && columns.stream().noneMatch(column -> names(term, column))
        ? ofTime.get(0)
        : -1;
  }

  private boolean names(int term, String column) {
    return Stream.of(written[term], read[term])
        .flatMap(field -> Stream.concat(Stream.of(field.name()), field.aliases().stream()))
        .anyMatch(name -> RowRules.matchKey(name).equals(RowRules.matchKey(column)));
  }
}
