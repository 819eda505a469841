package dev.annoop.processor.check;

import com.palantir.javapoet.ClassName;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import javax.lang.model.element.TypeElement;

/**
 * Checks that a format can hold a row, for an input, an output or a side file that is named at one
 * place.
 */
record FormatChecks(Scope scope, Place place) {
  private static final Pattern AVRO_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  void checkReadable(RowFormat format, TypeElement row) {
    if (RowRules.isDelimited(format)) {
      checkFlat(format.name(), row);
    }
    if (RowRules.isBinary(format)
        && scope.facts.elements.getTypeElement(RowRules.moduleClass(format)) == null) {
      scope.report(Problem.MISSING_MODULE, place, format, RowRules.module(format));
    }
  }

  /** What writing needs beyond reading. */
  void checkWritable(RowFormat format, TypeElement row) {
    if (!RowRules.isBinary(format)) {
      return;
    }
    for (RowModel model : RowAnalyzer.analyze(row, place, scope.facts, scope.findings)) {
      for (RowModel.Field field : model.fields()) {
        if (field.classes().contains(ClassName.get(BigDecimal.class)) && field.scale().isEmpty()) {
          scope.report(
              Problem.NO_SCALE, place, format, field.field(), TypeFacts.shortName(model.type()));
        }
        if (format == RowFormat.AVRO
            && !AVRO_NAME.matcher(field.name().orElse(field.field())).matches()) {
          scope.report(
              Problem.BAD_COLUMN,
              place,
              field.field(),
              "has a name that Avro does not allow. Use ASCII letters, digits and _");
        }
      }
    }
  }

  void checkFlat(String format, TypeElement row) {
    PlainTypes.fieldTypes(row, scope.facts).entrySet().stream()
        .filter(field -> !PlainTypes.isScalar(field.getValue(), scope.facts))
        .findFirst()
        .ifPresent(
            field ->
                scope.report(
                    Problem.NESTED_ROW, place, format, field.getKey(), TypeFacts.shortName(row)));
  }
}
