package dev.annoop.runtime.internal.plan;

import dev.annoop.RowFormat;
import dev.annoop.internal.OutputRules;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.records.FormatInput;
import dev.annoop.runtime.internal.records.InputKind;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.RowColumn;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.OutputSpec;
import dev.annoop.runtime.internal.spec.RowSpec;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** The compiler's checks of rows, made again on the settled job. */
final class RowChecks {
  private RowChecks() {}

  static void input(InputSpec input, InputKind kind) throws Refusal {
    if (input.rows != null) {
      if (input.format != TextInputFormat.class || input.wholeFileValue != null) {
        throw new Refusal(
            "@InputRows reads the input, so the job cannot have an input format or @WholeFile.");
      }
      layout(input.rows);
    }
    boolean strings =
        input.rows != null || (input.plainValue && input.wholeFileValue != BytesWritable.class);
    if (strings && input.charset.equalsIgnoreCase("raw")) {
      throw new Refusal(
          "The mapper takes Strings, which cannot hold raw bytes. Name the input's charset.");
    }
    if ((input.plainKey || input.plainValue) && kind instanceof FormatInput) {
      throw new Refusal(kind + " gives its own types, so the mapper must take those.");
    }
  }

  static void shuffle(ShuffleSpec shuffle, Configuration conf) throws IOException {
    if (shuffle.packsKeys() && conf.get(MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS) != null) {
      throw new Refusal(
          "A combiner's grouping comparator cannot be used with rows, plain keys or @SortValues."
              + " Remove it.");
    }
    if (shuffle.groupingComparator != null
        && shuffle.plainKey
        && Shape.of(shuffle.key).get().kind == Kind.ROW
        && !ShuffleSpec.isIdentity(shuffle.reducer)) {
      throw new Refusal(RowRules.groupedRowKey(shuffle.key.getName()));
    }
    if (shuffle.sortValues == null) {
      return;
    }
    if (shuffle.groupingComparator != null) {
      throw new Refusal(
          "@SortValues orders the values of one key, so the job cannot have a grouping"
              + " comparator.");
    }
    if (!shuffle.plainValue && !WritableComparable.class.isAssignableFrom(shuffle.value)) {
      throw new Refusal(
          "@SortValues cannot sort "
              + shuffle.value.getName()
              + ". Use a row, a plain type or a WritableComparable.");
    }
    for (String entry : shuffle.sortValues) {
      if (!shuffle.plainValue
          || Shape.of(shuffle.value).get().indexOf(RowRules.sortField(entry)) < 0) {
        throw new Refusal(
            "Cannot sort values by '"
                + entry
                + "': "
                + shuffle.value.getName()
                + " is no row with such a field.");
      }
    }
  }

  static void output(OutputSpec output) throws Refusal {
    if (output.rows == null) {
      if (!output.partitionBy.isEmpty()) {
        throw new Refusal("@PartitionBy needs @OutputRows.");
      }
      return;
    }
    if (output.format != TextOutputFormat.class) {
      throw new Refusal(
          "@OutputRows writes the output, so the job cannot use " + output.format.getName() + ".");
    }
    if (output.key != NullWritable.class || output.value != output.rows.type) {
      throw new Refusal(
          "@OutputRows needs an output of <NullWritable, "
              + output.rows.type.getSimpleName()
              + ">, not <"
              + output.key.getSimpleName()
              + ", "
              + output.value.getSimpleName()
              + ">. Does the job still have its reducer?");
    }
    layout(output.rows);
    checkPartitions(Shape.ofRow(output.rows.type), output.partitionBy);
    if (output.rows.module != null) {
      checkScales("", Shape.ofRow(output.rows.type), output.rows.format);
    }
  }

  private static void checkPartitions(Shape row, List<String> fields) throws Refusal {
    Map<String, String> columns = new LinkedHashMap<>();
    row.columns.forEach(column -> columns.put(column.field, column.name));
    for (String field : fields) {
      Optional<String> fault =
          OutputRules.partitionFault(
              field,
              fields,
              columns,
              name -> {
                Kind kind = row.columns.get(row.indexOf(name)).shape.kind;
                return !kind.isNested() && kind != Kind.BYTES;
              });
      if (fault.isPresent()) {
        throw new Refusal(
            "Cannot partition "
                + row.type.getName()
                + " by '"
                + field
                + "', which "
                + fault.get()
                + ".");
      }
    }
  }

  private static void checkFlat(Shape row, RowFormat format) throws Refusal {
    for (RowColumn column : row.columns) {
      if (column.shape.kind.isNested()) {
        throw new Refusal(
            format
                + " cannot hold the nested field "
                + column.field
                + ". Use JSON, Avro or Parquet.");
      }
    }
  }

  private static void layout(RowSpec rows) throws Refusal {
    Shape row = Shape.ofRow(rows.type);
    if (RowRules.isDelimited(rows.format)) {
      checkFlat(row, rows.format);
    }
  }

  private static void checkScales(String field, Shape shape, RowFormat format) throws Refusal {
    if (shape.kind == Kind.TIME && shape.keepsNanos() && format == RowFormat.AVRO) {
      throw new Refusal(
          "Avro holds the time of day "
              + field
              + " in microseconds at most. Remove its precision.");
    }
    if (shape.kind == Kind.DECIMAL && shape.scale < 0) {
      throw new Refusal("The decimal " + field + " needs a @Column(scale = ...).");
    }
    if (shape.kind == Kind.LIST || shape.kind == Kind.MAP) {
      checkScales(field, shape.element(), format);
    }
    for (RowColumn column : shape.columns) {
      checkScales(column.field, column.shape, format);
    }
  }
}
