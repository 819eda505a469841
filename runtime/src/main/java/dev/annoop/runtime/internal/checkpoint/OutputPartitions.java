package dev.annoop.runtime.internal.checkpoint;

import static java.util.stream.Collectors.toList;

import dev.annoop.internal.PartitionTerm;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import dev.annoop.runtime.rows.RowField;
import dev.annoop.runtime.rows.Term;
import java.io.IOException;
import java.util.ArrayList;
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

  private final OutputTerm[] terms;
  private transient @Nullable DataType readRow;

  /**
   * @param input null for an input that has no rows
   */
  OutputPartitions(OutputSpec output, @Nullable DataType input) throws Refusal {
    DataType row = DataType.ofRow(output.value);
    terms =
        output.partitionBy.stream()
            .map(term -> new OutputTerm(PartitionTerm.of(term), row, input))
            .toArray(OutputTerm[]::new);
  }

  @Override
  public String of(List<@Nullable Object> values) throws IOException {
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < values.size(); i++) {
      key.append(terms[i].pair(values.get(i))).append('/');
    }
    return key.toString();
  }

  @Override
  public Guard guard() {
    return new RowGuard(terms);
  }

  @Override
  public @Nullable String ofFolders(String path) throws IOException {
    if (readRow == null) {
      readRow = DataType.ofFields(Stream.of(terms).map(term -> term.read).toArray(RowField[]::new));
    }
    Map<Integer, @Nullable Object> raw = PartitionFolders.valuesIn(path, readRow);
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < terms.length; i++) {
      if (!raw.containsKey(i) || terms[i].hasSize) {
        return null;
      }
      Object value = raw.get(i);
      DataType read = readRow.fields.get(i).type;
      DataType type = terms[i].isTimeUnit() && read.kind == Kind.STRING ? terms[i].type() : read;
      values.add(value == null ? null : Converter.convert(type, value));
    }
    return of(values);
  }

  @Override
  public @Nullable Mapping from(List<Term> partitioning, List<String> columns) {
    int[] places = Stream.of(terms).mapToInt(term -> term.placeIn(partitioning, columns)).toArray();
    if (IntStream.of(places).anyMatch(place -> place < 0)) {
      return null;
    }
    return values -> of(IntStream.of(places).mapToObj(values::get).collect(toList()));
  }
}
