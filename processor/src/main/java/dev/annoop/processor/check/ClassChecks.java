package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.TypeFacts;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Checks that the driver can name a class, and that Hadoop can create it. */
public final class ClassChecks {
  private ClassChecks() {}

  public static void checkUsable(Scope scope, Part part) {
    checkVisible(scope, part.type().asType(), part.place());
    checkInstantiable(scope, part.type(), part.place());
  }

  public static void checkVisible(Scope scope, TypeMirror type, Place place) {
    Optional<TypeElement> element = scope.facts.element(type);
    if (element.isPresent() && !scope.facts.isVisibleFrom(scope.packageName(), element.get())) {
      Place shown = scope.facts.place(element.get(), place);
      scope.report(Problem.NOT_ACCESSIBLE, shown, scope.packageName(), type);
    }
  }

  public static void checkInstantiable(Scope scope, TypeElement type, Place place) {
    // Some compilers hide a compiled class's private constructors, which Hadoop can use.
    List<ExecutableElement> constructors = ElementFilter.constructorsIn(type.getEnclosedElements());
    String reason;
    if (type.getKind() == ElementKind.ENUM) {
      reason = "it is an enum. Use a concrete class";
    } else if (TypeFacts.isAbstract(type)) {
      reason = "it is abstract. Use a concrete class";
    } else if (TypeFacts.isInner(type)) {
      reason = "it is an inner class. Make it static";
    } else if (!constructors.isEmpty()
        && constructors.stream().noneMatch(constructor -> constructor.getParameters().isEmpty())) {
      reason = "it has no constructor without parameters. Add one, in a subclass if need be";
    } else {
      return;
    }
    scope.report(Problem.NOT_INSTANTIABLE, place, TypeFacts.shortName(type), reason);
  }
}
