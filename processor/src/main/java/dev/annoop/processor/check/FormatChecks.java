package dev.annoop.processor.check;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.DialectModel;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import javax.lang.model.element.TypeElement;

/**
 * Checks that a format can hold a row, for an input, an output or a side file that is named at one
 * place.
 */
record FormatChecks(Scope scope, Place place) {

  void checkReadable(RowFormat format, TypeElement row) {
    if (RowRules.isDelimited(format)) {
      checkFlat(format.name(), row);
    }
    if (RowRules.isBinary(format)
        && scope.facts.elements.getTypeElement(RowRules.moduleClass(format)) == null) {
      scope.report(Problem.MISSING_MODULE, place, format, RowRules.module(format));
    }
  }

  static DialectModel dialect(Use use) {
    return new DialectModel(
        use.constants("dialect").stream().findFirst().map(Dialect::valueOf),
        use.strings("nulls").stream().findFirst());
  }

  /** Checks the attributes that only CSV and TSV have. */
  void checkLayout(RowFormat format, Use use) {
    String delimiter = use.string("delimiter").orElse("");
    DialectModel stated = dialect(use);
    boolean spreadsheet = use.flag("spreadsheet").orElse(false);
    if (!RowRules.isDelimited(format)) {
      if (!delimiter.isEmpty()
          || !use.flag("header").orElse(true)
          || spreadsheet
          || stated.dialect().isPresent()
          || stated.nulls().isPresent()) {
        scope.report(Problem.CONFLICT, place, format, "the attributes for CSV and TSV");
      }
    } else if (use.constants("dialect").size() > 1 || use.strings("nulls").size() > 1) {
      scope.report(Problem.CONFLICT, place, "One dialect, or one text for nulls,", "another");
    } else if (spreadsheet
        && stated.dialect().filter(dialect -> dialect != Dialect.RFC4180).isPresent()) {
      scope.report(Problem.CONFLICT, place, "spreadsheet", stated.dialect().get());
    } else {
      RowRules.layoutFault(
              RowRules.cellDelimiter(delimiter, format, stated.dialect()),
              stated.dialect(),
              stated.nulls())
          .ifPresent(fault -> scope.report(Problem.BAD_DELIMITER, use.place("delimiter"), fault));
    }
  }

  /** What writing needs beyond reading. */
  void checkWritable(RowFormat format, TypeElement row) {
    if (!RowRules.isBinary(format)) {
      return;
    }
    for (RowModel model : RowAnalyzer.analyze(row, place, scope.facts, scope.findings)) {
      for (RowModel.Field field : model.fields()) {
        String type = field.classes().get(field.classes().size() - 1).toString();
        if (RowRules.needsScale(format, type) && !field.has("scale")) {
          scope.report(
              Problem.NO_SCALE,
              place,
              RowRules.noScale(format, field.field(), TypeFacts.shortName(model.type())));
        }
        RowRules.writeFault(format, field.name(), type, field.has("precision"))
            .ifPresent(fault -> scope.report(Problem.BAD_COLUMN, place, field.field(), fault));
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
                    Problem.NESTED_ROW,
                    place,
                    RowRules.notFlat(format, field.getKey(), TypeFacts.shortName(row))));
  }
}
