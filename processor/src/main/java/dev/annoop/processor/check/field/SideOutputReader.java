package dev.annoop.processor.check.field;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.RowFormat;
import dev.annoop.internal.OutputRules;
import dev.annoop.processor.check.ClassChecks;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.check.row.FormatChecks;
import dev.annoop.processor.check.row.RowAnalyzer;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.SideOutputModel;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Reads and checks {@code @SideOutput} fields. */
final class SideOutputReader {
  private static final String OUTPUT = "dev.annoop.runtime.Output";

  private final Scope scope;
  private final TypeFacts facts;

  private final Map<String, SideOutputModel> byName = new HashMap<>();

  SideOutputReader(Scope scope) {
    this.scope = scope;
    this.facts = scope.facts;
  }

  Optional<SideOutputModel> read(ClassName owner, String role, Member field, Use use, Place place) {
    TypeMirror type = Unresolved.check(field.element().asType());
    List<RowFormat> formats = use.constants("value").stream().map(RowFormat::valueOf).toList();
    Optional<TypeMirror> written = written(type);
    Optional<TypeElement> row = written.flatMap(value -> PlainTypes.row(value, facts));
    if (written.isEmpty() || formats.size() > (row.isPresent() ? 1 : 0)) {
      scope.report(
          Problem.FIELD_TYPE,
          place,
          use.name(),
          TypeName.get(type),
          formats.isEmpty()
              ? "an Output of a class without type arguments, such as Output<String>"
              : "one format, and an Output of a @Row");
      return Optional.empty();
    }
    ClassChecks.checkVisible(scope, written.get(), place);
    Optional<RowFormat> format = formats.stream().findFirst();
    if (row.isPresent()) {
      checkRow(row.get(), format, place);
    } else if (!facts.isAbstractOrObject(written.get()) && !facts.hasToString(written.get())) {
      scope.report(Problem.NO_TO_STRING, place, written.get());
    }
    SideOutputModel model =
        new SideOutputModel(
            owner, role, field, Names.kebab(field.name()), TypeName.get(written.get()), format);
    checkName(model, place);
    return Optional.of(model);
  }

  private Optional<TypeMirror> written(TypeMirror field) {
    if (!facts.is(field, OUTPUT)) {
      return Optional.empty();
    }
    return TypeFacts.typeArguments(field).stream()
        .map(Unresolved::check)
        .filter(value -> value.getKind() == TypeKind.DECLARED)
        .filter(value -> facts.element(value).orElseThrow().getTypeParameters().isEmpty())
        .findFirst();
  }

  private void checkRow(TypeElement row, Optional<RowFormat> format, Place place) {
    FormatChecks checks = new FormatChecks(scope, place);
    RowAnalyzer.analyze(row, place, scope);
    if (format.isPresent()) {
      checks.checkReadable(format.get(), row);
      checks.checkWritable(format.get(), row);
    } else {
      checks.checkFlat("Text", row);
    }
  }

  private void checkName(SideOutputModel model, Place place) {
    SideOutputModel first = byName.computeIfAbsent(model.name(), name -> model);
    if (!OutputRules.isFreeSideName(model.name())) {
      scope.report(
          Problem.OUTPUT_CLASH, place, model.name(), "has a name that Annoop or Hadoop uses");
    } else if (!first.type().equals(model.type()) || !first.format().equals(model.format())) {
      scope.report(Problem.OUTPUT_CLASH, place, model.name(), "already has another type or format");
    }
  }

  /** Hadoop may run a combiner on a record any number of times. */
  void checkCombiner(Part combiner) {
    String other = "the combiner " + combiner + ", which may run any number of times";
    facts
        .allFields(combiner.type())
        .flatMap(field -> scope.find(field, Use.SIDE_OUTPUT, combiner).stream())
        .forEach(use -> scope.reportConflict(use, other));
  }
}
