package dev.annoop.runtime.internal.iceberg.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.annoop.internal.PartitionTerm;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A table's partitioning, as {@code @PartitionBy} states it. */
public final class Specs {

  private Specs() {}

  /** The partitioning that one of the table's files names. */
  public static PartitionSpec byId(Table table, int id) {
    return requireNonNull(table.specs().get(id));
  }

  public static PartitionSpec of(List<String> terms, DataType row, Schema schema)
      throws IOException {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    Types.@Nullable NestedField[] columns = Columns.matching(row, schema.asStruct());
    try {
      for (String text : terms) {
        PartitionTerm term = PartitionTerm.of(text);
        String column = requireNonNull(columns[row.field(term.field).orElseThrow().index]).name();
        String name = column + "_" + term.transform.replace("truncate", "trunc");
        while (schema.findField(name) != null) {
          name += "_";
        }
        spec =
            switch (term.transform) {
              case "year" -> spec.year(column, name);
              case "month" -> spec.month(column, name);
              case "day" -> spec.day(column, name);
              case "hour" -> spec.hour(column, name);
              case "bucket" -> spec.bucket(column, term.size, name);
              case "truncate" -> spec.truncate(column, term.size, name);
              default -> spec.identity(column);
            };
      }
      return spec.build();
    } catch (IllegalArgumentException | ValidationException e) {
      throw new Refusal("Iceberg refuses the job's @PartitionBy. " + e.getMessage(), e);
    }
  }

  /** Refuses a job that states another partitioning than the table has. */
  public static void checkStated(List<String> terms, DataType row, PartitionSpec has)
      throws IOException {
    List<String> stated = termsOf(of(terms, row, has.schema()));
    if (!terms.isEmpty() && !Set.copyOf(stated).equals(Set.copyOf(termsOf(has)))) {
      throw Refusal.of(
          "it is partitioned by %s, but the job has @PartitionBy %s. Make them agree, or remove the"
              + " annotation.",
          has.isPartitioned() ? String.join(", ", termsOf(has)) : "nothing",
          String.join(", ", stated));
    }
  }

  /** Version 1 keeps a field that was dropped, with a transform that gives only null. */
  private static List<String> termsOf(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(
            field -> {
              String column = spec.schema().findColumnName(field.sourceId());
              return field.transform().isIdentity()
                  ? column
                  : (field.transform() + "(").replace('[', '(').replace("](", ", ") + column + ")";
            })
        .toList();
  }

  /**
   * Once a former partition column has been dropped, the library writes null for it in each
   * manifest that it makes or merges. Deletes then no longer match their data files.
   */
  public static void checkColumnsRemain(Table table) throws Refusal {
    Set<Integer> orphaned =
        table.specs().values().stream()
            .filter(
                spec ->
                    spec.fields().stream()
                        .anyMatch(
                            field ->
                                !field.transform().isVoid()
                                    && table.schema().findField(field.sourceId()) == null))
            .map(PartitionSpec::specId)
            .collect(toSet());
    if (!orphaned.isEmpty()
        && liveManifests(table)
            .anyMatch(manifest -> orphaned.contains(manifest.partitionSpecId()))) {
      throw new Refusal(
          "it has files that are partitioned by a column which has been dropped, and Iceberg would"
              + " damage their metadata. Run the tool compact on all of it first.");
    }
  }

  /**
   * The library misreads the values of an unknown transform, and then matches no delete to them.
   */
  public static void checkDeletesMatch(Table table) throws Refusal {
    Snapshot current = table.currentSnapshot();
    for (PartitionSpec spec : table.specs().values()) {
      for (PartitionField field : spec.fields()) {
        if (field.transform() instanceof UnknownTransform<?, ?>
            && current != null
            && current.deleteManifests(table.io()).stream()
                .anyMatch(manifest -> manifest.partitionSpecId() == spec.specId())) {
          throw Refusal.of(
              "it has deletes in partitions of the unknown transform %s. Compact it with the"
                  + " program that wrote them.",
              field.transform());
        }
      }
    }
  }

  /** The manifests that have the table's data files. Each is of one partitioning. */
  public static Stream<ManifestFile> liveManifests(Table table) {
    Snapshot current = table.currentSnapshot();
    return current == null
        ? Stream.empty()
        : current.dataManifests(table.io()).stream()
            .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles());
  }

  /** The transforms of a column in any of the table's partitionings. */
  static Stream<Transform<?, ?>> transformsOf(Types.NestedField column, Table table) {
    return table.specs().values().stream()
        .flatMap(spec -> spec.getFieldsBySourceId(column.fieldId()).stream())
        .map(PartitionField::transform);
  }
}
