package dev.annoop.processor.check.row;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.internal.RowRules;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Checks a row and the rows inside it, and makes their models. */
public final class RowAnalyzer {
  private final TypeFacts facts;
  private final List<Finding> findings;

  /** Where to point for a row that is not being compiled. */
  private final Place user;

  private final Set<TypeElement> enclosing = new HashSet<>();
  private final Map<TypeElement, RowModel> models = new LinkedHashMap<>();

  private RowAnalyzer(TypeFacts facts, List<Finding> findings, Place user) {
    this.facts = facts;
    this.findings = findings;
    this.user = user;
  }

  /** Adds the models to the scope, and returns them. There are none if anything is wrong. */
  public static List<RowModel> analyze(TypeElement row, Place user, Scope scope) {
    List<RowModel> models = analyze(row, user, scope.facts, scope.findings);
    scope.rows.addAll(models);
    return models;
  }

  private static List<RowModel> analyze(
      TypeElement row, Place user, TypeFacts facts, List<Finding> findings) {
    int before = findings.size();
    RowAnalyzer analyzer = new RowAnalyzer(facts, findings, user);
    analyzer.read(row);
    return findings.size() > before ? List.of() : List.copyOf(analyzer.models.values());
  }

  /** Looks at any class that is being compiled, since a jar may hold rows and no job. */
  public static List<RowModel> ofSource(
      TypeElement type, TypeFacts facts, List<Finding> findings, Set<TypeElement> bases) {
    if (Use.on(type, Use.ROW).isEmpty()) {
      if (!bases.contains(type) && !TypeFacts.isAbstract(type)) {
        for (Element member : type.getEnclosedElements()) {
          for (Use use : Use.on(member, Use.ON_COLUMNS)) {
            findings.add(
                Problem.MISPLACED.at(Place.of(member), use.name(), "on a field of a @Row"));
          }
        }
      }
      return List.of();
    }
    try {
      return analyze(type, Place.of(type), facts, findings);
    } catch (Unresolved e) {
      findings.add(e.at(type));
      return List.of();
    }
  }

  private void read(TypeElement row) {
    if (models.containsKey(row)) {
      return;
    }
    List<VariableElement> fields = PlainTypes.fields(row, facts);
    Optional<String> fault = fault(row, fields);
    if (fault.isPresent()) {
      report(Problem.BAD_ROW, row, TypeFacts.shortName(row), fault.get());
      return;
    }
    enclosing.add(row);
    RowAccess access = new RowAccess(row, fields, facts);
    Map<String, VariableElement> byColumn = new HashMap<>();
    List<RowModel.Field> read = new ArrayList<>();
    for (VariableElement field : fields) {
      RowModel.Field model = read(row, field, access);
      if (model.has("rest") && read.stream().anyMatch(other -> other.has("rest"))) {
        report(Problem.BAD_COLUMN, field, model.javaName(), "is a second one with rest. Keep one");
      }
      Set<VariableElement> rivals = new LinkedHashSet<>();
      for (String name : model.columnNames()) {
        rivals.add(byColumn.computeIfAbsent(RowRules.matchKey(name), unused -> field));
      }
      rivals.remove(field);
      rivals.forEach(
          rival ->
              report(Problem.SAME_COLUMN, field, rival.getSimpleName(), field.getSimpleName()));
      read.add(model);
    }
    enclosing.remove(row);
    String generated = access.codecName().replaceFirst(".*\\.", "");
    ClassName codec = ClassName.get(facts.packageOf(row), generated);
    List<Integer> order = access.isFilled() ? List.of() : access.constructorOrder().orElseThrow();
    models.put(row, new RowModel(row, codec, !facts.isSource(row), read, order));
  }

  private Optional<String> fault(TypeElement row, List<VariableElement> fields) {
    String home = facts.packageOf(row);
    boolean record = row.getKind() == ElementKind.RECORD;
    if (!record && (row.getKind() != ElementKind.CLASS || TypeFacts.isAbstract(row))) {
      return Optional.of("it is not a record or a concrete class. Make it one");
    }
    if (!row.getTypeParameters().isEmpty() || !facts.isVisibleFrom(home, row)) {
      return Optional.of("it is generic or private. Make it neither");
    }
    if (fields.isEmpty()) {
      return Optional.of("it has no fields. Add one");
    }
    if (record) {
      return Optional.empty();
    }
    if (PlainTypes.fieldTypes(row, facts).size() < fields.size()) {
      return Optional.of(
          "one of its fields hides a base class's field of the same name. Rename one");
    }
    return new RowAccess(row, fields, facts).fault();
  }

  private RowModel.Field read(TypeElement row, VariableElement field, RowAccess access) {
    TypeMirror type = Unresolved.check(PlainTypes.typeOf(field, row, facts));
    List<TypeName> classes = new ArrayList<>();
    TypeMirror leaf = type;
    for (TypeMirror level = type;
        level != null;
        level = PlainTypes.element(level, facts).orElse(null)) {
      classes.add(TypeName.get(facts.types.erasure(level)));
      leaf = level;
    }
    Optional<TypeElement> inner = PlainTypes.row(leaf, facts);
    if (inner.isPresent() && enclosing.contains(inner.get())) {
      report(Problem.RECURSIVE_ROW, field, field.getSimpleName(), TypeFacts.shortName(inner.get()));
    } else if (inner.isPresent()) {
      read(inner.get());
    } else if (!PlainTypes.isScalar(leaf, facts)) {
      report(Problem.ROW_FIELD_TYPE, field, field.getSimpleName(), type, PlainTypes.scalarNames());
    }
    Optional<TypeElement> leafClass = facts.element(leaf);
    if (leaf.getKind() == TypeKind.DECLARED
        && !facts.isVisibleFrom(facts.packageOf(row), leafClass.orElseThrow())) {
      String hidden = TypeFacts.shortName(leafClass.orElseThrow());
      String fault = "its package cannot see " + hidden + ". Widen that type's access";
      report(Problem.BAD_ROW, field, TypeFacts.shortName(row), fault);
    }
    Map<String, Object> attributes =
        new TreeMap<>(Use.on(field, Use.COLUMN).map(Use::changed).orElse(Map.of()));
    Use.on(field, Use.DESCENDING).ifPresent(use -> attributes.put("descending", true));
    String snake = Names.kebab(field.getSimpleName().toString()).replace('-', '_');
    if (Use.on(row, Use.ROW).orElseThrow().isTrue("snakeCase") && !snake.isEmpty()) {
      attributes.putIfAbsent("name", snake);
    }
    RowModel.Field model =
        new RowModel.Field(
            field.getSimpleName().toString(),
            TypeName.get(type),
            classes,
            attributes,
            access.reading(field).orElseThrow(),
            access.writing(field).orElse(""));
    ColumnChecks.fault(model, leafClass.map(TypeFacts::name).orElse(""))
        .ifPresent(reason -> report(Problem.BAD_COLUMN, field, field.getSimpleName(), reason));
    return model;
  }

  private void report(Problem problem, Element element, Object... details) {
    findings.add(problem.at(facts.place(element, user), details));
  }
}
