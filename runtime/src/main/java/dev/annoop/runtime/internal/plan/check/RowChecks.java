package dev.annoop.runtime.internal.plan.check;

import static java.util.stream.Collectors.toList;

import dev.annoop.RowFormat;
import dev.annoop.internal.MergeRules;
import dev.annoop.internal.OutputRules;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** The compiler's checks of rows, made again on the settled job. */
public final class RowChecks {
  private RowChecks() {}

  /** Checks the records that {@code @Aggregate} groups, or that are sorted by these fields. */
  public static void emitsRows(Class<?> key, Class<?> value, List<String> sortBy) throws Refusal {
    if (key != NullWritable.class || DataType.rowOrNull(value) == null) {
      throw Refusal.of(
          "%s needs NullWritable and a @Row, not <%s, %s>.",
          sortBy.isEmpty() ? "@Aggregate" : "@TotalOrder(by = ...)",
          key.getSimpleName(),
          value.getSimpleName());
    }
    Refusal.ifPresent("%s", sortFault(value, true, sortBy));
  }

  static Optional<String> sortFault(Class<?> value, boolean plain, List<String> entries)
      throws Refusal {
    DataType row = plain ? DataType.rowOrNull(value) : null;
    List<String> fields =
        row == null
            ? Collections.emptyList()
            : row.fields.stream().map(DataType.Field::javaName).collect(toList());
    boolean hasOrder = plain || WritableComparable.class.isAssignableFrom(value);
    return RowRules.sortFault(value.getName(), hasOrder, fields, entries);
  }

  static void output(OutputSpec output) throws Refusal {
    if (output.rows == null) {
      if (!output.partitionBy.isEmpty() || output.merge != null) {
        throw Refusal.of(
            "%s needs @OutputRows.", output.merge == null ? "@PartitionBy" : "@MergeBy");
      }
      return;
    }
    if (output.format != TextOutputFormat.class) {
      throw new Refusal(
          "@OutputRows writes the output, so the job cannot use " + output.format.getName() + ".");
    }
    if (output.key != NullWritable.class || output.value != output.rows.type) {
      throw Refusal.of(
          "@OutputRows needs an output of <NullWritable, %s>, not <%s, %s>. Does the job still have"
              + " its reducer?",
          output.rows.type.getSimpleName(),
          output.key.getSimpleName(),
          output.value.getSimpleName());
    }
    layout(output.rows);
    checkPartitions(DataType.ofRow(output.rows.type), output.partitionBy);
    if (output.merge != null) {
      Map<String, MergeRules.FieldKind> fields = new LinkedHashMap<>();
      DataType.ofRow(output.value)
          .fields
          .forEach(field -> fields.put(field.javaName(), kindOf(field.type.kind)));
      Refusal.ifPresent(
          "Cannot merge the rows, because %s.",
          MergeRules.fault(
              output.merge.key,
              output.merge.latest,
              output.merge.deleteIf,
              fields,
              output.partitionBy));
    }
    PartitionFolders folders = PartitionFolders.of(output);
    checkWritable(
        folders == null ? DataType.ofRow(output.value) : folders.stored(), output.rows.format);
  }

  private static MergeRules.FieldKind kindOf(Kind kind) {
    switch (kind) {
      case BOOLEAN:
        return MergeRules.FieldKind.BOOLEAN;
      case ENUM:
        return MergeRules.FieldKind.ENUM;
      default:
        return kind.isNested() ? MergeRules.FieldKind.NESTED : MergeRules.FieldKind.OTHER_VALUE;
    }
  }

  private static void checkPartitions(DataType row, List<String> fields) throws Refusal {
    Map<String, String> columns = new LinkedHashMap<>();
    row.fields.forEach(column -> columns.put(column.javaName(), column.name));
    Map<String, String> keys = new HashMap<>();
    row.fields.stream()
        .filter(column -> !column.type.kind.isNested() && column.type.kind != Kind.BYTES)
        .forEach(column -> keys.put(column.javaName(), column.type.javaClass.getName()));
    for (String field : fields) {
      Optional<String> fault = OutputRules.partitionFault(field, fields, columns, keys);
      if (fault.isPresent()) {
        throw Refusal.of(
            "Cannot partition %s by '%s', which %s.", row.javaClass.getName(), field, fault.get());
      }
    }
  }

  public static void layout(RowSpec rows) throws Refusal {
    Optional<String> fault =
        RowRules.layoutFault(
            rows.cellDelimiter(),
            Optional.ofNullable(rows.dialect),
            Optional.ofNullable(rows.nulls));
    Refusal.ifPresent("The %s.", fault);
    DataType row = DataType.ofRow(rows.type);
    if (RowRules.isDelimited(rows.format)) {
      Refusal.ifPresent("%s", row.faultAsText(rows.format.name()));
    }
  }

  private static void checkWritable(DataType row, RowFormat format) throws Refusal {
    for (DataType.Field field : row.fields) {
      DataType inner = field.type;
      while (inner.kind == Kind.LIST || inner.kind == Kind.MAP) {
        inner = inner.element();
      }
      String type = inner.javaClass.getName();
      if (RowRules.needsScale(format, type) && inner.column.scale() < 0) {
        throw new Refusal(RowRules.noScale(format, field.javaName(), row.javaClass.getName()));
      }
      Refusal.ifPresent(
          "The column " + field.javaName() + " %s.",
          RowRules.writeFault(format, field.name, type, inner.keepsNanos()));
      checkWritable(inner, format);
    }
  }
}
