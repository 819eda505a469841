package dev.annoop.processor.types;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.processor.diagnostics.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Questions about types, for one round. Hadoop is known by class name only. */
public final class TypeFacts {
  /** Whether other processors may yet change the classes. */
  public final boolean isFirstRound;

  public final Elements elements;
  public final Types types;
  private final Set<String> sourceNames;
  private final Map<TypeElement, Map<String, DeclaredType>> supertypes = new HashMap<>();

  public TypeFacts(Elements elements, Types types, Set<String> sourceNames, boolean isFirstRound) {
    this.isFirstRound = isFirstRound;
    this.elements = elements;
    this.types = types;
    this.sourceNames = sourceNames;
  }

  public static String hadoop(String name) {
    return "org.apache.hadoop." + name;
  }

  public static String name(TypeElement type) {
    return type.getQualifiedName().toString();
  }

  /** A class as its package's code would write it. */
  public static String shortName(TypeElement type) {
    return String.join(".", ClassName.get(type).simpleNames());
  }

  public String shortName(TypeMirror type) {
    if (type.getKind() == TypeKind.TYPEVAR) {
      return type.toString();
    }
    return element(type)
        .map(TypeFacts::shortName)
        .orElseGet(() -> TypeName.get(types.erasure(type)).toString());
  }

  public TypeMirror hadoopType(String name) {
    TypeElement type = elements.getTypeElement(hadoop(name));
    if (type == null) {
      throw new Unresolved(hadoop(name));
    }
    return type.asType();
  }

  /** The class of a type, or of its bound. Arrays and primitives have none. */
  public Optional<TypeElement> element(TypeMirror type) {
    TypeMirror erased = types.erasure(Unresolved.check(type));
    return erased.getKind() == TypeKind.DECLARED
        ? Optional.of((TypeElement) types.asElement(erased))
        : Optional.empty();
  }

  /** The type and all its supertypes by name, with the type arguments that it gives them. */
  public Map<String, DeclaredType> supertypes(TypeElement type) {
    Map<String, DeclaredType> found = supertypes.get(type);
    if (found == null) {
      found = new LinkedHashMap<>();
      collect(type.asType(), found);
      supertypes.put(type, found);
    }
    return found;
  }

  private void collect(TypeMirror type, Map<String, DeclaredType> found) {
    TypeElement element = (TypeElement) types.asElement(Unresolved.check(type));
    if (found.putIfAbsent(name(element), (DeclaredType) type) == null) {
      // Compilers leave unresolved types out of directSupertypes.
      Unresolved.check(element.getSuperclass());
      element.getInterfaces().forEach(Unresolved::check);
      types.directSupertypes(type).forEach(parent -> collect(parent, found));
    }
  }

  /** The class and its superclasses, nearest first. */
  public List<TypeElement> lineage(TypeElement type) {
    List<TypeElement> lineage = new ArrayList<>(List.of(type));
    TypeMirror parent = Unresolved.check(type.getSuperclass());
    if (parent.getKind() == TypeKind.DECLARED) {
      lineage.addAll(lineage((TypeElement) types.asElement(parent)));
    }
    return lineage;
  }

  /** The fields of the class and of its superclasses, nearest first. */
  public Stream<VariableElement> allFields(TypeElement type) {
    return lineage(type).stream()
        .flatMap(owner -> ElementFilter.fieldsIn(owner.getEnclosedElements()).stream());
  }

  public Stream<ExecutableElement> allMethods(TypeElement type) {
    return lineage(type).stream().flatMap(TypeFacts::methods);
  }

  public boolean plays(TypeElement type, Role role) {
    return role.bases.stream().anyMatch(supertypes(type)::containsKey);
  }

  /** The type arguments of the role's base type; none if the class extends it raw. */
  public List<? extends TypeMirror> arguments(TypeElement type, Role role) {
    String base =
        role.bases.stream().filter(supertypes(type)::containsKey).findFirst().orElseThrow();
    List<? extends TypeMirror> arguments =
        requireNonNull(supertypes(type).get(base)).getTypeArguments();
    arguments.forEach(Unresolved::check);
    return arguments;
  }

  public boolean isSubtype(TypeMirror type, String qualifiedName) {
    return element(type)
        .filter(element -> supertypes(element).containsKey(qualifiedName))
        .isPresent();
  }

  /** Whether the type extends a class of Hadoop's, named as in {@code io.Writable}. */
  public boolean extendsHadoop(TypeMirror type, String name) {
    return isSubtype(type, hadoop(name));
  }

  public boolean is(TypeMirror type, String qualifiedName) {
    return type.getKind() != TypeKind.TYPEVAR
        && element(type).filter(element -> name(element).equals(qualifiedName)).isPresent();
  }

  public boolean isAssignable(TypeMirror from, TypeMirror to) {
    element(from).ifPresent(this::supertypes);
    return types.isAssignable(types.erasure(from), types.erasure(Unresolved.check(to)));
  }

  public static boolean isAbstract(TypeElement type) {
    return type.getKind().isInterface() || type.getModifiers().contains(Modifier.ABSTRACT);
  }

  /** Whether the type is abstract or {@code Object}, so that its values' classes are unknown. */
  public boolean isAbstractOrObject(TypeMirror type) {
    return element(type)
        .filter(element -> isAbstract(element) || name(element).equals("java.lang.Object"))
        .isPresent();
  }

  /** The nearest class that declares a method with this name and number of parameters. */
  public String declaringClass(TypeElement type, String method, int parameters) {
    return allMethods(type)
        .filter(found -> found.getSimpleName().contentEquals(method))
        .filter(found -> found.getParameters().size() == parameters)
        .map(found -> name((TypeElement) outer(found)))
        .findFirst()
        .orElse("");
  }

  /** Whether a method without parameters, such as {@code toString}, is not just Object's. */
  public boolean overrides(TypeElement type, String method) {
    return !declaringClass(type, method, 0).equals("java.lang.Object");
  }

  public boolean hasToString(TypeMirror type) {
    return element(type)
        .filter(found -> found.getKind() != ElementKind.CLASS || overrides(found, "toString"))
        .isPresent();
  }

  public static List<? extends TypeMirror> typeArguments(TypeMirror type) {
    return type.getKind() == TypeKind.DECLARED
        ? ((DeclaredType) type).getTypeArguments()
        : List.of();
  }

  public static boolean isInner(TypeElement type) {
    return type.getNestingKind().isNested() && !type.getModifiers().contains(Modifier.STATIC);
  }

  public static Stream<ExecutableElement> methods(TypeElement type) {
    return ElementFilter.methodsIn(type.getEnclosedElements()).stream();
  }

  public static Element outer(Element element) {
    return requireNonNull(element.getEnclosingElement());
  }

  public String packageOf(Element element) {
    return elements.getPackageOf(element).getQualifiedName().toString();
  }

  /** Whether code in that package can name the element, and all the classes around it. */
  public boolean isVisibleFrom(String packageName, Element element) {
    return element.getKind() == ElementKind.PACKAGE
        || (isOpenTo(packageName, element) && isVisibleFrom(packageName, outer(element)));
  }

  public boolean isOpenTo(String packageName, Element element) {
    return element.getModifiers().contains(Modifier.PUBLIC)
        || (!element.getModifiers().contains(Modifier.PRIVATE)
            && packageOf(element).equals(packageName));
  }

  /** Whether the element is being compiled, so that an error can point at it. */
  public boolean isSource(Element element) {
    Element outer = outer(element);
    return outer.getKind() == ElementKind.PACKAGE
        ? sourceNames.contains(name((TypeElement) element))
        : isSource(outer);
  }

  /** The element itself if it is being compiled, or else the place that brought it into the job. */
  public Place place(Element element, Place otherwise) {
    return isSource(element) ? Place.of(element) : otherwise;
  }
}
