package dev.annoop.processor.check;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.RowFormat;
import dev.annoop.internal.OutputRules;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.RowModel;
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
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Reads and checks {@code @SideOutput} fields. */
final class SideOutputReader {
  private static final String OUTPUT = "dev.annoop.runtime.Output";

  private final Scope scope;
  private final TypeFacts facts;
  private final List<RowModel> rows;
  private final Map<String, SideOutputModel> byName = new HashMap<>();

  /** Adds the rows that the outputs hold to the list. */
  SideOutputReader(Scope scope, List<RowModel> rows) {
    this.scope = scope;
    this.facts = scope.facts;
    this.rows = rows;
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
    } else if (!facts.isVague(written.get()) && !RecordChecks.hasText(written.get(), facts)) {
      scope.report(Problem.NO_TO_STRING, place, written.get());
    }
    SideOutputModel model =
        new SideOutputModel(
            owner, role, field, Names.kebab(field.name()), TypeName.get(written.get()), format);
    checkName(model, place);
    return Optional.of(model);
  }

  private Optional<TypeMirror> written(TypeMirror field) {
    return !facts.is(field, OUTPUT)
        ? Optional.empty()
        : ((DeclaredType) field)
            .getTypeArguments().stream()
                .<TypeMirror>map(Unresolved::check)
                .filter(
                    value ->
                        value.getKind() == TypeKind.DECLARED
                            && facts.element(value).orElseThrow().getTypeParameters().isEmpty())
                .findFirst();
  }

  private void checkRow(TypeElement row, Optional<RowFormat> format, Place place) {
    FormatChecks checks = new FormatChecks(scope, place);
    rows.addAll(RowAnalyzer.analyze(row, place, facts, scope.findings));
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
    facts.lineage(combiner.type()).stream()
        .flatMap(type -> ElementFilter.fieldsIn(type.getEnclosedElements()).stream())
        .flatMap(field -> scope.find(field, Use.SIDE_OUTPUT, combiner).stream())
        .forEach(
            use ->
                scope.report(
                    Problem.CONFLICT,
                    use.place(),
                    "@SideOutput",
                    "the combiner " + combiner + ", which may run any number of times"));
  }
}
