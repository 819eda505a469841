package dev.annoop.processor.check.job;

import com.palantir.javapoet.TypeName;
import dev.annoop.RowFormat;
import dev.annoop.internal.MergeRules;
import dev.annoop.internal.OutputRules;
import dev.annoop.internal.RowRules;
import dev.annoop.processor.check.ClassChecks;
import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.check.flow.KeyValue;
import dev.annoop.processor.check.flow.TypeFlow;
import dev.annoop.processor.check.row.FormatChecks;
import dev.annoop.processor.check.row.RowAnalyzer;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/** Checks what a job does with rows: in its input, its shuffle and its output. */
record RowChecks(JobContext context, TypeFlow flow) {
  /** With {@code sorted}, a {@code @SortValues} applies to this input's values. */
  void check(boolean sorted) {
    Stream.of(flow.input(), flow.mapOutput(), flow.output())
        .flatMap(this::rows)
        .distinct()
        .forEach(row -> RowAnalyzer.analyze(row, context.job.mapper().place(), context));
    if (context.findings.isEmpty()) {
      context.annotation(Use.INPUT_ROWS).ifPresent(this::checkInput);
      context.annotation(Use.OUTPUT_ROWS).ifPresentOrElse(this::checkOutput, this::checkText);
      context.annotation(Use.SORT_VALUES).filter(use -> sorted).ifPresent(this::checkSorting);
      context
          .annotation(Use.PARTITION_BY)
          .ifPresent(use -> outputRow(use).ifPresent(row -> checkPartitions(use, row)));
      context
          .annotation(Use.MERGE_BY)
          .ifPresent(use -> outputRow(use).ifPresent(row -> checkMerge(use, row)));
      context.annotation(Use.TOTAL_ORDER).ifPresent(this::checkOrder);
    }
  }

  private Stream<TypeElement> rows(KeyValue records) {
    return records.both().flatMap(type -> PlainTypes.row(type, context.facts).stream());
  }

  private void checkInput(Use use) {
    context.annotation(Use.WHOLE_FILE).ifPresent(any -> context.reportConflict(use, "@WholeFile"));
    context
        .job
        .part(Role.INPUT_FORMAT)
        .ifPresent(any -> context.reportConflict(use, "inputFormat"));
    requireRow(use, flow.input(), context.job.mapper(), "takes")
        .ifPresent(row -> checkFile(use, row));
  }

  private void checkOutput(Use use) {
    if (context.has(Use.OUTPUT_DELIMITER)) {
      context.reportConflict(use, "@OutputDelimiter");
    }
    Optional<Part> format = context.job.part(Role.OUTPUT_FORMAT);
    if (format.isPresent() && !TypeFacts.name(format.get().type()).endsWith(".LazyOutputFormat")) {
      context.reportConflict(use, "outputFormat");
    }
    Optional<TypeElement> row = requireRow(use, flow.output(), context.job.lastTask(), "emits");
    if (row.isPresent()) {
      checkFile(use, row.get());
      new FormatChecks(context, use.place()).checkWritable(use.format(), row.get());
    }
  }

  /** Returns the row that an annotation needs, or nothing after reporting that there is none. */
  Optional<TypeElement> requireRow(Use use, KeyValue records, Part part, String verb) {
    TypeFacts facts = context.facts;
    Optional<TypeElement> row = PlainTypes.row(records.value(), facts);
    boolean noKey =
        facts.is(records.key(), TypeFacts.hadoop("io.NullWritable"))
            || (verb.equals("takes") && facts.is(records.key(), "java.lang.Object"));
    if (row.isEmpty() || !noKey) {
      context.report(
          Problem.ROW_TYPES, use.place(), part, verb, records.key(), records.value(), use.name());
      return Optional.empty();
    }
    return row;
  }

  private void checkFile(Use use, TypeElement row) {
    ClassChecks.checkVisible(context, row.asType(), use.place());
    FormatChecks checks = new FormatChecks(context, use.place());
    checks.checkReadable(use.format(), row);
    checks.checkLayout(use.format(), use);
  }

  private void checkText() {
    if (AnnotationChecks.mustBeText(context)) {
      FormatChecks checks = new FormatChecks(context, context.job.lastTask().place());
      rows(flow.output()).forEach(row -> checks.checkFlat("Text", row));
    }
  }

  /** Reports an annotation that needs {@code @OutputRows} on a job that has none. */
  private Optional<RowModel> outputRow(Use use) {
    if (context.has(Use.OUTPUT_ROWS)) {
      return context.rowModel(flow.output().value());
    }
    context.report(Problem.MISPLACED, use.place(), use.name(), "on a job that has @OutputRows");
    return Optional.empty();
  }

  private void checkMerge(Use use, RowModel row) {
    Map<String, MergeRules.FieldKind> fields = new LinkedHashMap<>();
    Set<String> values = PlainTypes.keyFields(row.type(), context.facts).keySet();
    PlainTypes.fieldTypes(row.type(), context.facts)
        .forEach((name, type) -> fields.put(name, kindOf(type, values.contains(name))));
    Optional<String> fault =
        MergeRules.fault(
            use.strings("key"),
            use.strings("latest"),
            use.string("deleteIf").orElse(""),
            fields,
            context
                .annotation(Use.PARTITION_BY)
                .map(other -> other.strings("value"))
                .orElse(List.of()));
    if (context.annotation(Use.OUTPUT_ROWS).orElseThrow().format() != RowFormat.PARQUET) {
      fault =
          Optional.of("a table's files are written in Parquet. Use @OutputRows(RowFormat.PARQUET)");
    }
    fault.ifPresent(
        reason -> context.report(Problem.MERGE_FIELD, use.place(), row.type().asType(), reason));
  }

  private static MergeRules.FieldKind kindOf(TypeMirror type, boolean isValue) {
    if (TypeName.get(type).box().withoutAnnotations().equals(TypeName.BOOLEAN.box())) {
      return MergeRules.FieldKind.BOOLEAN;
    }
    if (type instanceof DeclaredType declared
        && declared.asElement().getKind() == ElementKind.ENUM) {
      return MergeRules.FieldKind.ENUM;
    }
    return isValue || type instanceof ArrayType
        ? MergeRules.FieldKind.OTHER_VALUE
        : MergeRules.FieldKind.NESTED;
  }

  private void checkPartitions(Use use, RowModel row) {
    Map<String, String> columns = new LinkedHashMap<>();
    row.fields().forEach(field -> columns.put(field.javaName(), field.columnName()));
    Map<String, String> keys = new HashMap<>();
    PlainTypes.keyFields(row.type(), context.facts)
        .forEach((name, key) -> keys.put(name, TypeName.get(key).toString()));
    TypeMirror type = row.type().asType();
    List<String> names = use.strings("value");
    for (String name : names) {
      OutputRules.partitionFault(name, names, columns, keys)
          .ifPresent(
              fault -> context.report(Problem.PARTITION_FIELD, use.place(), type, name, fault));
    }
  }

  private void checkOrder(Use use) {
    List<String> by = use.strings("by");
    Optional<String> fault =
        RowRules.orderFault(by, use.count("limit").orElse(-1), use.isTrue("descending"));
    if (fault.isEmpty() && !by.isEmpty()) {
      fault =
          requireRow(use, flow.output(), context.job.lastTask(), "emits")
              .flatMap(
                  row -> RowRules.sortFault(TypeFacts.shortName(row), true, fieldNames(row), by));
    }
    fault.ifPresent(message -> context.report(Problem.SORT_FIELD, use.place(), message));
  }

  private void checkSorting(Use use) {
    if (context.joins() && context.isOnlyOn(context.job.mappers().get(0), Use.SORT_VALUES)) {
      String where = "on the reducer or the second mapper: a join sorts only its streamed side";
      context.report(Problem.MISPLACED, use.place(), use.name(), where);
      return;
    }
    TypeFacts facts = context.facts;
    TypeMirror value = flow.mapOutput().value();
    boolean encoded = PlainTypes.isEncoded(value, facts);
    List<String> fields =
        PlainTypes.row(value, facts).filter(row -> encoded).map(this::fieldNames).orElse(List.of());
    boolean hasOrder = encoded || facts.extendsHadoop(value, "io.WritableComparable");
    RowRules.sortFault(facts.shortName(value), hasOrder, fields, use.strings("value"))
        .ifPresent(fault -> context.report(Problem.SORT_FIELD, use.place(), fault));
  }

  private List<String> fieldNames(TypeElement row) {
    return List.copyOf(PlainTypes.fieldTypes(row, context.facts).keySet());
  }
}
