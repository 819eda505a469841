package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.Declared;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;

/** A job or a workflow under analysis, and what is found wrong with it. */
class Scope {
  final TypeFacts facts;
  final List<Finding> findings;
  private final Declared declared;

  Scope(Declared declared, TypeFacts facts, List<Finding> findings) {
    this.declared = declared;
    this.facts = facts;
    this.findings = findings;
  }

  /** An annotation on something that belongs to this part. */
  final Optional<Use> find(Element element, String name, Part part) {
    return Use.on(element, name)
        .map(use -> facts.isSource(element) ? use : use.reportedAt(part.place()));
  }

  final String packageName() {
    return declared.driver().packageName();
  }

  /** The name on the command line, checked if this annotation may have stated it. */
  final String name(Optional<Use> annotation) {
    String name = declared.name();
    annotation
        .filter(use -> !name.matches("[^-\\s]\\S*"))
        .ifPresent(use -> report(Problem.BAD_NAME, use.place("name"), name));
    return name;
  }

  /** Each finding once, though a job is checked for each of its inputs. */
  final void report(Problem problem, Place place, Object... details) {
    Object[] shown =
        Arrays.stream(details)
            .map(detail -> detail instanceof TypeMirror type ? facts.shortName(type) : detail)
            .toArray();
    report(problem.at(place, shown));
  }

  final void report(Finding finding) {
    if (!findings.contains(finding)) {
      findings.add(finding);
    }
  }
}
