package dev.annoop.processor.check.row;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.Optional;
import javax.lang.model.element.TypeElement;

/**
 * Checks that a format can hold a row, for an input, an output or a side file that is named at one
 * place.
 */
public record FormatChecks(Scope scope, Place place) {

  public void checkReadable(RowFormat format, TypeElement row) {
    if (RowRules.isDelimited(format)) {
      checkFlat(format.name(), row);
    }
    if (RowRules.isBinary(format)
        && scope.facts.elements.getTypeElement(RowRules.moduleClass(format)) == null) {
      scope.report(Problem.MISSING_MODULE, place, format, RowRules.module(format));
    }
  }

  /** Checks the attributes that only CSV and TSV have. */
  public void checkLayout(RowFormat format, Use use) {
    String delimiter = use.string("delimiter").orElse("");
    Optional<Dialect> dialect = use.dialect();
    if (!RowRules.isDelimited(format)) {
      if (!delimiter.isEmpty()
          || !use.flag("header").orElse(true)
          || use.isTrue("spreadsheet")
          || dialect.isPresent()
          || use.nulls().isPresent()) {
        scope.report(Problem.CONFLICT, place, format, "the attributes for CSV and TSV");
      }
    } else if (use.constants("dialect").size() > 1 || use.strings("nulls").size() > 1) {
      scope.report(Problem.CONFLICT, place, "One dialect, or one text for nulls,", "another");
    } else if (use.isTrue("spreadsheet") && dialect.orElse(Dialect.RFC4180) != Dialect.RFC4180) {
      scope.report(Problem.CONFLICT, place, "spreadsheet", dialect.orElseThrow());
    } else {
      RowRules.layoutFault(RowRules.cellDelimiter(delimiter, format, dialect), dialect, use.nulls())
          .ifPresent(fault -> scope.report(Problem.BAD_DELIMITER, use.place("delimiter"), fault));
    }
  }

  /** Checks what writing needs beyond {@link #checkReadable}. */
  public void checkWritable(RowFormat format, TypeElement row) {
    if (!RowRules.isBinary(format)) {
      return;
    }
    for (RowModel model : RowAnalyzer.analyze(row, place, scope)) {
      for (RowModel.Field field : model.fields()) {
        String type = field.classes().get(field.classes().size() - 1).toString();
        if (RowRules.needsScale(format, type) && !field.has("scale")) {
          String message =
              RowRules.noScale(format, field.javaName(), TypeFacts.shortName(model.type()));
          scope.report(Problem.NO_SCALE, place, message);
        }
        RowRules.writeFault(format, field.columnName(), type, field.has("precision"))
            .ifPresent(fault -> scope.report(Problem.BAD_COLUMN, place, field.javaName(), fault));
      }
    }
  }

  public void checkFlat(String format, TypeElement row) {
    PlainTypes.fieldTypes(row, scope.facts).entrySet().stream()
        .filter(field -> !PlainTypes.isScalar(field.getValue(), scope.facts))
        .findFirst()
        .map(field -> RowRules.notFlat(format, field.getKey(), TypeFacts.shortName(row)))
        .ifPresent(message -> scope.report(Problem.NESTED_ROW, place, message));
  }
}
