package dev.annoop.processor.check.flow;

import static java.util.stream.Collectors.toSet;

import dev.annoop.processor.check.Scope;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** Finds the methods of a mapper or reducer that only look like overrides of Hadoop's. */
final class OverrideChecks {
  private OverrideChecks() {}

  /** Reports such methods, and returns whether the class passes its records through unchanged. */
  static boolean check(Scope scope, Part part, Role role) {
    TypeFacts facts = scope.facts;
    List<TypeElement> lineage = facts.lineage(part.type());
    int base = lineage.stream().map(TypeFacts::name).toList().indexOf(role.bases.get(0));
    if (base < 0) {
      // In the mapred API the method is abstract, so the compiler checks it.
      return false;
    }
    List<ExecutableElement> own =
        lineage.subList(0, base).stream().flatMap(TypeFacts::methods).toList();
    Set<String> overridden =
        TypeFacts.methods(lineage.get(base))
            .filter(hadoops -> own.stream().anyMatch(method -> overrides(method, hadoops, facts)))
            .map(hadoops -> hadoops.getSimpleName().toString())
            .collect(toSet());
    if (overridden.contains("run")) {
      return false;
    }
    String main = role == Role.MAPPER ? "map" : "reduce";
    boolean identity = !overridden.contains(main);
    for (ExecutableElement method : own) {
      String written = method.getSimpleName().toString();
      String name =
          written.toLowerCase(Locale.ROOT).replaceFirst("^(map)(?:per)?$|^(reduce)r?$", "$1$2");
      List<TypeMirror> parameters =
          method.getParameters().stream().map(Element::asType).map(Unresolved::check).toList();
      boolean takesContext =
          parameters.stream().anyMatch(type -> facts.extendsHadoop(type, "mapreduce.JobContext"));
      boolean lifecycle = name.matches("setup|cleanup") && takesContext && parameters.size() == 1;
      boolean lookalike =
          lifecycle || (name.equals(main) && (takesContext || parameters.size() > 2));
      // A private setup or cleanup is meant as a helper.
      boolean helper = lifecycle && method.getModifiers().contains(Modifier.PRIVATE);
      if (lookalike && !helper && !overridden.contains(name)) {
        String signature =
            name + "(" + (lifecycle ? "" : recordParameters(part, role, facts)) + "Context)";
        Place place = facts.place(method, part.place());
        scope.report(Problem.OVERLOAD, place, part + "." + written, name, signature);
        identity = false;
      }
    }
    return identity;
  }

  private static boolean overrides(ExecutableElement own, ExecutableElement base, TypeFacts facts) {
    return own.getSimpleName().equals(base.getSimpleName())
        && facts.elements.overrides(own, base, (TypeElement) own.getEnclosingElement());
  }

  private static String recordParameters(Part part, Role role, TypeFacts facts) {
    List<? extends TypeMirror> types = facts.arguments(part.type(), role);
    String key = types.isEmpty() ? "Object" : facts.shortName(types.get(0));
    String value = types.isEmpty() ? "Object" : facts.shortName(types.get(1));
    return key + ", " + (role == Role.MAPPER ? value : "Iterable<" + value + ">") + ", ";
  }
}
