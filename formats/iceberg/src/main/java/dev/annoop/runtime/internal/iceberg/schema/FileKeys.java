package dev.annoop.runtime.internal.iceberg.schema;

import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import java.io.IOException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionMap;
import org.jspecify.annotations.Nullable;

/** Finds the key of an output's partition for the files of a table. */
public final class FileKeys {
  private final Table table;
  private final PartitionKeys keys;
  private final Map<Integer, Optional<PartitionKeys.Mapping>> bySpec = new HashMap<>();
  private final PartitionMap<String> known;

  public FileKeys(Table table, PartitionKeys keys) {
    this.table = table;
    this.keys = keys;
    known = PartitionMap.create(table.specs());
  }

  /** Null for a file whose rows may go to several partitions. */
  public @Nullable String of(int specId, StructLike partition) throws IOException {
    PartitionSpec spec = Specs.byId(table, specId);
    Optional<PartitionKeys.Mapping> mapping = mappingOf(spec);
    String key = known.get(specId, partition);
    if (key == null && mapping.isPresent()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 0; i < spec.fields().size(); i++) {
        Object value = partition.get(i, Object.class);
        values.add(
            value == null
                ? null
                : valueOf(
                    value, spec.fields().get(i), spec.partitionType().fields().get(i).type()));
      }
      key = mapping.get().keyOf(values);
      known.put(specId, partition, key);
    }
    return key;
  }

  public Optional<PartitionKeys.Mapping> mappingOf(PartitionSpec spec) {
    return bySpec.computeIfAbsent(
        spec.specId(),
        id ->
            Optional.ofNullable(
                keys.from(
                    spec.fields().stream()
                        .map(
                            field ->
                                new PartitionKeys.Term(
                                    Objects.toString(
                                        table.schema().findColumnName(field.sourceId()), ""),
                                    field.transform().toString()))
                        .toList(),
                    table.schema().columns().stream().map(Types.NestedField::name).toList())));
  }

  private @Nullable Object valueOf(Object stored, PartitionField field, Type type) {
    LocalDateTime epoch = LocalDate.EPOCH.atStartOfDay();
    return switch (field.transform().toString()) {
      case "year" -> epoch.plusYears((Integer) stored);
      case "month" -> epoch.plusMonths((Integer) stored);
      case "day" -> epoch.plusDays((Integer) stored);
      case "hour" -> epoch.plusHours((Integer) stored);
      case "identity" -> Values.forRow(type, stored);
      default ->
          Values.forRow(type, stored) + " of " + kindOf(table.schema().findType(field.sourceId()));
    };
  }

  /** A value falls in the same bucket or truncation only under types of one kind. */
  private static String kindOf(@Nullable Type column) {
    return column instanceof Types.DecimalType decimal
        ? "scale " + decimal.scale()
        : String.valueOf(column)
            .replaceFirst("^int$", "long")
            .replaceFirst("^timestamp.*", "timestamp");
  }
}
