package dev.annoop.processor.types;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The types that the runtime can encode by itself. */
public final class PlainTypes {
  public static final String DECIMAL = "java.math.BigDecimal";
  public static final String DATE = "java.time.LocalDate";
  public static final Set<String> TIMES =
      Set.of("java.time.LocalTime", "java.time.LocalDateTime", "java.time.Instant");

  private static final Set<String> OTHERS =
      Set.of(
          "java.lang.Boolean",
          "java.lang.Byte",
          "java.lang.Short",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Float",
          "java.lang.Double",
          "java.lang.Character",
          "java.lang.String",
          "java.util.UUID",
          DECIMAL,
          DATE);

  private PlainTypes() {}

  /** The simple names of the scalar classes other than boxes, for a message. */
  public static String scalarNames() {
    return Stream.concat(OTHERS.stream(), TIMES.stream())
        .filter(name -> !name.startsWith("java.lang.") || name.endsWith("String"))
        .map(name -> name.substring(name.lastIndexOf('.') + 1))
        .sorted()
        .collect(joining(", "));
  }

  public static boolean isScalar(TypeMirror type, TypeFacts facts) {
    if (type.getKind() != TypeKind.DECLARED) {
      return type.getKind().isPrimitive() || isBytes(type);
    }
    TypeElement element = facts.element(type).orElseThrow();
    String name = TypeFacts.name(element);
    return element.getKind() == ElementKind.ENUM || OTHERS.contains(name) || TIMES.contains(name);
  }

  public static boolean isBytes(TypeMirror type) {
    return type.getKind() == TypeKind.ARRAY
        && ((ArrayType) type).getComponentType().getKind() == TypeKind.BYTE;
  }

  public static Optional<TypeElement> row(TypeMirror type, TypeFacts facts) {
    return facts
        .element(type)
        .filter(
            element -> type.getKind() == TypeKind.DECLARED && Use.on(element, Use.ROW).isPresent());
  }

  /**
   * Whether Annoop encodes the type for the shuffle. A Writable row keeps its own serialisation.
   */
  public static boolean isEncoded(TypeMirror type, TypeFacts facts) {
    return (isScalar(type, facts) || row(type, facts).isPresent())
        && !facts.extendsHadoop(type, "io.Writable");
  }

  /**
   * The element type of a {@code List}, or the value type of a {@code Map} with {@code String}
   * keys.
   */
  public static Optional<TypeMirror> element(TypeMirror type, TypeFacts facts) {
    List<? extends TypeMirror> arguments = TypeFacts.typeArguments(type);
    boolean list = arguments.size() == 1 && facts.is(type, "java.util.List");
    boolean map =
        arguments.size() == 2
            && facts.is(type, "java.util.Map")
            && arguments.get(0).getKind() == TypeKind.DECLARED
            && facts.is(arguments.get(0), "java.lang.String");
    return list || map
        ? Optional.of(Unresolved.check(arguments.get(arguments.size() - 1)))
        : Optional.empty();
  }

  /** A row's fields in the order declared, a base class's first. */
  public static List<VariableElement> fields(TypeElement row, TypeFacts facts) {
    List<TypeElement> lineage = facts.lineage(row);
    return facts
        .allFields(row)
        .filter(field -> !field.getModifiers().contains(Modifier.STATIC))
        .filter(field -> !field.getModifiers().contains(Modifier.TRANSIENT))
        .sorted(comparing(field -> -lineage.indexOf(field.getEnclosingElement())))
        .toList();
  }

  /** A field's type as this row has it, with the type arguments that it gives its base classes. */
  public static TypeMirror typeOf(VariableElement field, TypeElement row, TypeFacts facts) {
    return row.equals(field.getEnclosingElement())
        ? field.asType()
        : facts.types.asMemberOf((DeclaredType) row.asType(), field);
  }

  /** By name, in the order of {@link #fields}. */
  public static Map<String, TypeMirror> fieldTypes(TypeElement row, TypeFacts facts) {
    Map<String, TypeMirror> types = new LinkedHashMap<>();
    fields(row, facts)
        .forEach(field -> types.put(field.getSimpleName().toString(), typeOf(field, row, facts)));
    return types;
  }

  /** Those of the {@link #fieldTypes} that can be a map's key or a folder's name. */
  public static Map<String, TypeMirror> keyFields(TypeElement row, TypeFacts facts) {
    Map<String, TypeMirror> keys = fieldTypes(row, facts);
    keys.values().removeIf(type -> !isScalar(type, facts) || isBytes(type));
    return keys;
  }
}
