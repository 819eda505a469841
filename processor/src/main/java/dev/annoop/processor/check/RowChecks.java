package dev.annoop.processor.check;

import com.palantir.javapoet.ClassName;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Checks what a job does with rows: in its input, its shuffle and its output. */
record RowChecks(JobContext context, TypeFlow flow) {
  private static final Pattern AVRO_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** Returns the models of all rows that the job uses. */
  List<RowModel> check() {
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
      context.annotation(Use.SORT_VALUES).ifPresent(this::checkSorting);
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
        .filter(row -> RowRules.isBinary(format(use)))
        .ifPresent(row -> checkSchema(use, row));
  }

  private void conflict(Use use, boolean clashes, String other) {
    if (clashes) {
      context.report(Problem.CONFLICT, use.place(), "@" + use.name(), other);
    }
  }

  private Optional<TypeElement> checkFile(Use use, Pair records, Part part, String verb) {
    TypeFacts facts = context.facts;
    RowFormat format = format(use);
    Optional<TypeElement> row = PlainTypes.row(records.value(), facts);
    if (row.isEmpty()
        || !(facts.is(records.key(), TypeFacts.hadoop("io.NullWritable"))
            || (verb.equals("takes") && facts.is(records.key(), "java.lang.Object")))) {
      context.report(
          Problem.ROW_TYPES, use.place(), part, verb, records.key(), records.value(), use.name());
      return Optional.empty();
    }
    ClassChecks.checkVisible(context, records.value(), use.place());
    String delimiter = use.string("delimiter").orElse("");
    if (RowRules.isDelimited(format)) {
      checkFlat(row.get(), format.name(), use.place());
      if (!delimiter.isEmpty() && !RowRules.isCellDelimiter(delimiter)) {
        context.report(
            Problem.BAD_DELIMITER,
            use.place("delimiter"),
            "delimiter",
            "of rows must be one ASCII character, and no quote or line end. Change it");
      }
    } else if (!delimiter.isEmpty()
        || !use.flag("header").orElse(true)
        || use.flag("spreadsheet").orElse(false)) {
      context.report(Problem.CONFLICT, use.place(), format, "the attributes for CSV and TSV");
    }
    if (RowRules.isBinary(format)
        && facts.elements.getTypeElement(RowRules.moduleClass(format)) == null) {
      context.report(Problem.MISSING_MODULE, use.place(), format, RowRules.module(format));
    }
    return row;
  }

  private void checkFlat(TypeElement row, String format, Place place) {
    PlainTypes.fields(row, context.facts).stream()
        .filter(
            field ->
                field.asType().getKind() != TypeKind.TYPEVAR
                    && !PlainTypes.isScalar(field.asType(), context.facts))
        .findFirst()
        .ifPresent(
            field ->
                context.report(
                    Problem.NESTED_ROW,
                    place,
                    format,
                    field.getSimpleName(),
                    TypeFacts.shortName(row)));
  }

  private void checkText() {
    if (AnnotationChecks.writesText(context) && !context.configured) {
      Stream.of(flow.output().key(), flow.output().value())
          .flatMap(type -> PlainTypes.row(type, context.facts).stream())
          .forEach(
              row ->
                  checkFlat(
                      row,
                      "Text",
                      context.job.part(Role.REDUCER).orElse(context.job.mapper()).place()));
    }
  }

  private void checkSchema(Use use, TypeElement row) {
    for (RowModel model : RowAnalyzer.analyze(row, use.place(), context.facts, context.findings)) {
      for (RowModel.Field field : model.fields()) {
        if (field.classes().contains(ClassName.get(BigDecimal.class)) && field.scale().isEmpty()) {
          context.report(
              Problem.NO_SCALE,
              use.place(),
              format(use),
              field.field(),
              TypeFacts.shortName(model.type()));
        }
        if (format(use) == RowFormat.AVRO
            && !AVRO_NAME.matcher(field.name().orElse(field.field())).matches()) {
          context.report(
              Problem.BAD_COLUMN,
              use.place(),
              field.field(),
              "has a name that Avro does not allow. Use ASCII letters, digits and _");
        }
      }
    }
  }

  private void checkSorting(Use use) {
    TypeFacts facts = context.facts;
    TypeMirror value = flow.mapOutput().value();
    conflict(use, context.job.part(Role.GROUPING_COMPARATOR).isPresent(), "groupingComparator");
    conflict(use, context.job.saysMapOnly(), "reducers = 0");
    List<String> fields =
        PlainTypes.row(value, facts).filter(row -> PlainTypes.isShuffled(value, facts)).stream()
            .flatMap(row -> PlainTypes.fields(row, facts).stream())
            .map(field -> field.getSimpleName().toString())
            .toList();
    for (String entry : use.strings("value")) {
      if (!fields.contains(RowRules.sortField(entry))) {
        context.report(
            Problem.SORT_FIELD,
            use.place(),
            value,
            "has no field '" + RowRules.sortField(entry) + "'",
            fields.isEmpty()
                ? "Leave the names out, or emit a @Row"
                : "Use one of " + String.join(", ", fields) + ", perhaps followed by desc");
      }
    }
    if (!PlainTypes.isShuffled(value, facts)
        && !facts.isSubtype(value, TypeFacts.hadoop("io.WritableComparable"))) {
      context.report(
          Problem.SORT_FIELD,
          use.place(),
          value,
          "has no order",
          "Emit a @Row, a plain type or a WritableComparable");
    }
  }
}
