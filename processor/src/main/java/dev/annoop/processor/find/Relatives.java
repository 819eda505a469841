package dev.annoop.processor.find;

import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/**
 * Finds the classes that could play a role beside a given one: by nesting, or by name.
 *
 * @param bases the classes that other classes of the module extend
 */
record Relatives(TypeFacts facts, Set<TypeElement> bases) {

  /** The X of XMapper or XReducer. */
  String stemOf(TypeElement type) {
    String name = type.getSimpleName().toString();
    if (facts.plays(type, Role.MAPPER)) {
      return Names.withoutSuffix(name, "Mapper");
    }
    return facts.plays(type, Role.REDUCER) ? Names.withoutSuffix(name, "Reducer") : name;
  }

  Optional<TypeElement> sibling(TypeElement type, String stem, Role role) {
    String scope =
        type.getEnclosingElement() instanceof TypeElement outer
            ? TypeFacts.name(outer)
            : facts.packageOf(type);
    return Optional.ofNullable(
        facts.elements.getTypeElement(
            (scope.isEmpty() ? "" : scope + ".") + stem + Names.capitalized(role.attribute)));
  }

  List<TypeElement> nested(TypeElement type, Role role) {
    return ElementFilter.typesIn(type.getEnclosedElements()).stream()
        .filter(member -> isUsable(member, role))
        .toList();
  }

  /** Whether the class is meant to run in the role, and is not just a base for others. */
  boolean isUsable(TypeElement type, Role role) {
    return facts.plays(type, role)
        && !TypeFacts.isAbstract(type)
        && (type.getTypeParameters().isEmpty() || !bases.contains(type));
  }
}
