package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Checks that the driver can name a class, and that Hadoop can create it and will call it. */
final class ClassChecks {
  private ClassChecks() {}

  static void checkUsable(Scope context, Part part) {
    checkVisible(context, part.type().asType(), part.place());
    checkInstantiable(context, part.type(), part.place());
  }

  static void checkVisible(Scope context, TypeMirror type, Place place) {
    context
        .facts
        .element(type)
        .filter(element -> !context.facts.isVisibleFrom(context.packageName(), element))
        .ifPresent(
            element ->
                context.report(
                    Problem.NOT_ACCESSIBLE,
                    context.facts.place(element, place),
                    context.packageName(),
                    type));
  }

  static void checkInstantiable(Scope context, TypeElement type, Place place) {
    // Some compilers hide a compiled class's private constructors, which Hadoop can use.
    List<ExecutableElement> constructors = ElementFilter.constructorsIn(type.getEnclosedElements());
    String reason;
    if (TypeFacts.isAbstract(type) || type.getKind() == ElementKind.ENUM) {
      reason =
          "it is "
              + (type.getKind() == ElementKind.ENUM ? "an enum" : "abstract")
              + ". Use a concrete class";
    } else if (type.getNestingKind().isNested() && !type.getModifiers().contains(Modifier.STATIC)) {
      reason = "it is an inner class. Make it static";
    } else if (!constructors.isEmpty()
        && constructors.stream().noneMatch(constructor -> constructor.getParameters().isEmpty())) {
      reason = "it has no constructor without parameters. Add one, in a subclass if need be";
    } else {
      return;
    }
    context.report(Problem.NOT_INSTANTIABLE, place, TypeFacts.shortName(type), reason);
  }

  /**
   * Reports methods that only look like overrides. Returns whether records pass through unchanged.
   */
  static boolean checkOverrides(JobContext context, Part part, Role role) {
    List<TypeElement> lineage = context.facts.lineage(part.type());
    int baseIndex = lineage.stream().map(TypeFacts::name).toList().indexOf(role.bases.get(0));
    if (baseIndex < 0) {
      // In the mapred API the method is abstract, so the compiler checks it.
      return false;
    }
    TypeElement base = lineage.get(baseIndex);
    List<ExecutableElement> own =
        lineage.subList(0, baseIndex).stream().flatMap(TypeFacts::methods).toList();
    Set<String> overridden = new HashSet<>();
    TypeFacts.methods(base)
        .forEach(
            hadoops -> {
              if (own.stream()
                  .anyMatch(
                      method ->
                          method.getSimpleName().equals(hadoops.getSimpleName())
                              && context.facts.elements.overrides(
                                  method, hadoops, (TypeElement) method.getEnclosingElement()))) {
                overridden.add(hadoops.getSimpleName().toString());
              }
            });
    if (overridden.contains("run")) {
      return false;
    }

    String main = role == Role.MAPPER ? "map" : "reduce";
    boolean identity = !overridden.contains(main);
    for (ExecutableElement method : own) {
      String name =
          method
              .getSimpleName()
              .toString()
              .toLowerCase(Locale.ROOT)
              .replaceFirst("^(map)(?:per)?$|^(reduce)r?$", "$1$2");
      method.getParameters().forEach(parameter -> Unresolved.check(parameter.asType()));
      boolean takesContext =
          method.getParameters().stream()
              .anyMatch(
                  parameter ->
                      context.facts.isSubtype(
                          parameter.asType(), TypeFacts.hadoop("mapreduce.JobContext")));
      boolean lifecycle =
          (name.equals("setup") || name.equals("cleanup"))
              && takesContext
              && method.getParameters().size() == 1;
      boolean lookalike =
          lifecycle || (name.equals(main) && (takesContext || method.getParameters().size() > 2));
      // A private method that is not Hadoop's namesake is a helper.
      boolean helper = lifecycle && method.getModifiers().contains(Modifier.PRIVATE);
      if (lookalike && !helper && !overridden.contains(name)) {
        String signature =
            name + "(" + (lifecycle ? "" : recordParameters(context, part, role)) + "Context)";
        context.report(
            Problem.OVERLOAD,
            context.facts.place(method, part.place()),
            part + "." + method.getSimpleName(),
            name,
            signature);
        identity = false;
      }
    }
    return identity;
  }

  private static String recordParameters(JobContext context, Part part, Role role) {
    List<? extends TypeMirror> types = context.facts.arguments(part.type(), role);
    String key = types.isEmpty() ? "Object" : context.facts.shortName(types.get(0));
    String value = types.isEmpty() ? "Object" : context.facts.shortName(types.get(1));
    return key + ", " + (role == Role.MAPPER ? value : "Iterable<" + value + ">") + ", ";
  }
}
