package dev.annoop.processor.check;

import static java.util.Objects.requireNonNull;

import dev.annoop.RowFormat;
import dev.annoop.internal.OutputRules;
import dev.annoop.internal.RowRules;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** Checks what a job does with rows: in its input, its shuffle and its output. */
record RowChecks(JobContext context, TypeFlow flow) {

  /**
   * Returns the models of all rows that the job uses.
   *
   * @param sorted whether {@code @SortValues} applies to this input's values
   */
  List<RowModel> check(boolean sorted) {
    TypeFacts facts = context.facts;
    List<RowModel> rows =
        Stream.of(flow.input(), flow.mapOutput(), flow.output())
            .flatMap(pair -> Stream.of(pair.key(), pair.value()))
            .flatMap(type -> PlainTypes.row(type, facts).stream())
            .distinct()
            .flatMap(
                row ->
                    RowAnalyzer.analyze(row, context.job.mapper().place(), facts, context.findings)
                        .stream())
            .toList();
    if (context.findings.isEmpty()) {
      context.annotation(Use.INPUT_ROWS).ifPresent(this::checkInput);
      context.annotation(Use.OUTPUT_ROWS).ifPresentOrElse(this::checkOutput, this::checkText);
      context.annotation(Use.SORT_VALUES).filter(use -> sorted).ifPresent(this::checkSorting);
      context.annotation(Use.PARTITION_BY).ifPresent(use -> checkPartitions(use, rows));
      context.annotation(Use.TOTAL_ORDER).ifPresent(this::checkOrder);
    }
    return rows;
  }

  static RowFormat format(Use use) {
    return RowFormat.valueOf(use.constant("value"));
  }

  private void checkInput(Use use) {
    conflict(use, context.has(Use.WHOLE_FILE), "@WholeFile");
    conflict(use, context.job.part(Role.INPUT_FORMAT).isPresent(), "inputFormat");
    checkFile(use, flow.input(), context.job.mapper(), "takes");
  }

  private void checkOutput(Use use) {
    conflict(use, context.has(Use.OUTPUT_DELIMITER), "@OutputDelimiter");
    conflict(
        use,
        context
            .job
            .part(Role.OUTPUT_FORMAT)
            .filter(format -> !TypeFacts.name(format.type()).endsWith(".LazyOutputFormat"))
            .isPresent(),
        "outputFormat");
    checkFile(
            use,
            flow.output(),
            context.job.part(Role.REDUCER).orElse(context.job.mapper()),
            "emits")
        .ifPresent(row -> new FormatChecks(context, use.place()).checkWritable(format(use), row));
  }

  private void conflict(Use use, boolean clashes, String other) {
    if (clashes) {
      context.report(Problem.CONFLICT, use.place(), "@" + use.name(), other);
    }
  }

  /**
   * The row among the types, which an annotation needs. Empty after reporting that there is none.
   */
  static Optional<TypeElement> rowIn(
      JobContext context, Use use, Pair records, Part part, String verb) {
    TypeFacts facts = context.facts;
    Optional<TypeElement> row = PlainTypes.row(records.value(), facts);
    if (row.isEmpty()
        || !(facts.is(records.key(), TypeFacts.hadoop("io.NullWritable"))
            || (verb.equals("takes") && facts.is(records.key(), "java.lang.Object")))) {
      context.report(
          Problem.ROW_TYPES, use.place(), part, verb, records.key(), records.value(), use.name());
      return Optional.empty();
    }
    return row;
  }

  private Optional<TypeElement> checkFile(Use use, Pair records, Part part, String verb) {
    RowFormat format = format(use);
    Optional<TypeElement> row = rowIn(context, use, records, part, verb);
    if (row.isEmpty()) {
      return row;
    }
    ClassChecks.checkVisible(context, records.value(), use.place());
    FormatChecks checks = new FormatChecks(context, use.place());
    checks.checkReadable(format, row.get());
    checks.checkLayout(format, use);
    return row;
  }

  private void checkText() {
    if (AnnotationChecks.writesText(context) && !context.configured && !context.mayBeStep) {
      FormatChecks checks =
          new FormatChecks(
              context, context.job.part(Role.REDUCER).orElse(context.job.mapper()).place());
      Stream.of(flow.output().key(), flow.output().value())
          .flatMap(type -> PlainTypes.row(type, context.facts).stream())
          .forEach(row -> checks.checkFlat("Text", row));
    }
  }

  private void checkPartitions(Use use, List<RowModel> rows) {
    TypeFacts facts = context.facts;
    if (!context.has(Use.OUTPUT_ROWS)) {
      context.report(Problem.MISPLACED, use.place(), use.name(), "on a job that has @OutputRows");
      return;
    }
    PlainTypes.row(flow.output().value(), facts)
        .flatMap(type -> RowModel.find(type, rows))
        .ifPresent(row -> checkPartitions(use, row));
  }

  private void checkPartitions(Use use, RowModel row) {
    TypeFacts facts = context.facts;
    Map<String, String> columns = new LinkedHashMap<>();
    row.fields().forEach(field -> columns.put(field.field(), field.name()));
    Map<String, TypeMirror> types = PlainTypes.fieldTypes(row.type(), facts);
    List<String> names = use.strings("value");
    for (String name : names) {
      OutputRules.partitionFault(
              name,
              names,
              columns,
              field -> PlainTypes.isKey(requireNonNull(types.get(field)), facts))
          .ifPresent(
              fault ->
                  context.report(
                      Problem.PARTITION_FIELD, use.place(), row.type().asType(), name, fault));
    }
  }

  private void checkOrder(Use use) {
    List<String> by = use.strings("by");
    Optional<String> fault =
        RowRules.orderFault(
            by, use.count("limit").orElse(-1), use.flag("descending").orElse(false));
    if (!by.isEmpty()) {
      fault =
          fault.or(
              () ->
                  rowIn(
                          context,
                          use,
                          flow.output(),
                          context.job.part(Role.REDUCER).orElse(context.job.mapper()),
                          "emits")
                      .flatMap(
                          row ->
                              RowRules.sortFault(
                                  TypeFacts.shortName(row),
                                  true,
                                  List.copyOf(PlainTypes.fieldTypes(row, context.facts).keySet()),
                                  by)));
    }
    fault.ifPresent(message -> context.report(Problem.SORT_FIELD, use.place(), message));
  }

  private void checkSorting(Use use) {
    TypeFacts facts = context.facts;
    TypeMirror value = flow.mapOutput().value();

    if (context
            .job
            .part(Role.REDUCER)
            .filter(reducer -> facts.isSubtype(reducer.type().asType(), MapperChecks.JOIN_REDUCER))
            .isPresent()
        && context.isOnlyOn(context.job.mappers().get(0), Use.SORT_VALUES)) {
      context.report(
          Problem.MISPLACED,
          use.place(),
          use.name(),
          "on the reducer or the second mapper: a join sorts only its streamed side");
      return;
    }
    List<String> fields =
        PlainTypes.row(value, facts).filter(row -> PlainTypes.isShuffled(value, facts)).stream()
            .flatMap(row -> PlainTypes.fields(row, facts).stream())
            .map(field -> field.getSimpleName().toString())
            .toList();
    boolean hasOrder =
        PlainTypes.isShuffled(value, facts)
            || facts.isSubtype(value, TypeFacts.hadoop("io.WritableComparable"));
    RowRules.sortFault(facts.shortName(value), hasOrder, fields, use.strings("value"))
        .ifPresent(fault -> context.report(Problem.SORT_FIELD, use.place(), fault));
  }
}
