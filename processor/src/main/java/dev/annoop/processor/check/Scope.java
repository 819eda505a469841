package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.Declared;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;

/** A job or a workflow under analysis, the rows that it uses, and what is found wrong with it. */
public class Scope {
  public final TypeFacts facts;
  public final List<Finding> findings;
  public final List<RowModel> rows;
  private final Declared declared;

  private Scope(Declared declared, TypeFacts facts, List<Finding> findings, List<RowModel> rows) {
    this.declared = declared;
    this.facts = facts;
    this.findings = findings;
    this.rows = rows;
  }

  /** Creates a view that shares the findings and the rows of another scope. */
  Scope(Scope whole) {
    this(whole.declared, whole.facts, whole.findings, whole.rows);
  }

  /** Runs an analysis in a new scope, and returns its model only if it has found nothing wrong. */
  public static <M> Optional<M> analyze(
      Declared declared,
      TypeFacts facts,
      List<Finding> findings,
      Function<Scope, Optional<M>> analysis) {
    Scope scope = new Scope(declared, facts, new ArrayList<>(), new ArrayList<>());
    try {
      Optional<M> model = analysis.apply(scope);
      findings.addAll(scope.findings);
      return model.filter(unused -> scope.findings.isEmpty());
    } catch (Unresolved e) {
      findings.add(e.at(declared.origin()));
      return Optional.empty();
    }
  }

  /** Finds an annotation. One in a compiled class is reported where the part is named. */
  public final Optional<Use> find(Element element, String name, Part part) {
    return Use.on(element, name)
        .map(use -> facts.isSource(element) ? use : use.reportedAt(part.place()));
  }

  /** The model of a row, if the type is one and has passed its checks. */
  public final Optional<RowModel> rowModel(TypeMirror type) {
    return PlainTypes.row(type, facts)
        .flatMap(row -> rows.stream().filter(model -> model.type().equals(row)).findFirst());
  }

  public final String packageName() {
    return declared.driver().packageName();
  }

  /** The name on the command line, checked if this annotation may have stated it. */
  public final String name(Optional<Use> annotation) {
    String name = declared.name();
    if (annotation.isPresent() && !name.matches("[^-\\s]\\S*")) {
      report(Problem.BAD_NAME, annotation.get().place("name"), name);
    }
    return name;
  }

  public final void reportConflict(Use use, String other) {
    report(Problem.CONFLICT, use.place(), "@" + use.name(), other);
  }

  public final void report(Problem problem, Place place, Object... details) {
    Object[] shown =
        Arrays.stream(details)
            .map(detail -> detail instanceof TypeMirror type ? facts.shortName(type) : detail)
            .toArray();
    report(problem.at(place, shown));
  }

  /** Keeps each finding once, although a job is checked for each of its inputs. */
  public final void report(Finding finding) {
    if (!findings.contains(finding)) {
      findings.add(finding);
    }
  }
}
