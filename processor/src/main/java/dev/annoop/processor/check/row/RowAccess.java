package dev.annoop.processor.check.row;

import dev.annoop.internal.RowRules;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Finds how generated code in a row's package can read the row's fields, and create one. */
record RowAccess(TypeElement row, List<VariableElement> fields, TypeFacts facts) {
  /** Why generated code cannot read or create the row, if it cannot. */
  Optional<String> fault() {
    // Lombok may run after Annoop in the first round, and then also makes fields private.
    if (facts.isFirstRound && (hasLombok(row) || fields.stream().anyMatch(RowAccess::hasLombok))) {
      return Optional.of("Lombok has not run. Add it to the processors");
    }
    Optional<String> unreadable =
        accessFault(
                this::reading,
                "is private and has no getter. Add one, make the field transient, or use a record")
            .or(() -> sharedAccessor(this::reading));
    if (unreadable.isPresent() || isFilled() || constructorOrder().isPresent()) {
      return unreadable;
    }
    if (hasEmptyConstructor()) {
      String remedy = "Add one, or a constructor of all its fields";
      return sharedAccessor(this::writing)
          .or(
              () ->
                  accessFault(this::writing, "is private or final, and has no setter. " + remedy));
    }
    String names =
        ". Compile it with Annoop's processor or -parameters, so that those names are known";
    return Optional.of(
        "it cannot be created. Make it static, with a non-private constructor that has no"
            + " parameters, or one for each field under its name"
            + (facts.isSource(row) ? "" : names));
  }

  private static boolean hasLombok(Element element) {
    return element.getAnnotationMirrors().stream()
        .anyMatch(annotation -> annotation.getAnnotationType().toString().startsWith("lombok."));
  }

  /** The fault of the first field that has no such accessor. */
  private Optional<String> accessFault(
      Function<VariableElement, Optional<String>> accessor, String fault) {
    return fields.stream()
        .filter(field -> accessor.apply(field).isEmpty())
        .findFirst()
        .map(field -> "its field " + field.getSimpleName() + " " + fault);
  }

  /**
   * The fault if two fields would go through one method. Lombok makes a single {@code isOpen()} for
   * the booleans {@code isOpen} and {@code open}.
   */
  private Optional<String> sharedAccessor(Function<VariableElement, Optional<String>> accessor) {
    Map<String, VariableElement> owners = new HashMap<>();
    for (VariableElement field : fields) {
      Optional<String> call = accessor.apply(field);
      // A setter may be overloaded, so the type belongs to the key.
      VariableElement other =
          call.isEmpty()
              ? null
              : owners.putIfAbsent(call.get() + PlainTypes.typeOf(field, row, facts), field);
      if (other != null && !other.getSimpleName().equals(field.getSimpleName())) {
        String method = call.orElseThrow().replaceFirst("\\(.*", "");
        return Optional.of(
            "its fields %s and %s would share the method %s. Rename one, and keep its column with"
                    .formatted(other.getSimpleName(), field.getSimpleName(), method)
                + " @Column(name = ...)");
      }
    }
    return Optional.empty();
  }

  /** The member expression that reads a field, such as {@code id} or {@code getId()}. */
  Optional<String> reading(VariableElement field) {
    String name = nameOf(field);
    if (isRecord() || isOpen(field)) {
      return Optional.of(isRecord() ? name + "()" : name);
    }
    return method(
            List.of(accessor("get", name), accessor("is", name), name),
            method ->
                method.getParameterTypes().isEmpty() && isTypeOf(field, method.getReturnType()))
        .map(getter -> getter + "()");
  }

  /** The member expression that sets a field, such as {@code setId($L)}. */
  Optional<String> writing(VariableElement field) {
    String name = nameOf(field);
    if (isOpen(field) && !field.getModifiers().contains(Modifier.FINAL)) {
      return Optional.of(name.replace("$", "$$") + " = $L");
    }
    return method(
            List.of(
                accessor("set", name), accessor("set", name.replaceFirst("^is(?=\\P{Ll})", ""))),
            method ->
                method.getParameterTypes().size() == 1
                    && isTypeOf(field, method.getParameterTypes().get(0)))
        .map(setter -> setter.replace("$", "$$") + "($L)");
  }

  /** Whether a row is created empty, and then filled. */
  boolean isFilled() {
    return !isRecord()
        && hasEmptyConstructor()
        && fields.stream().allMatch(field -> writing(field).isPresent())
        && sharedAccessor(this::writing).isEmpty();
  }

  private boolean hasEmptyConstructor() {
    return constructors().anyMatch(constructor -> constructor.getParameters().isEmpty());
  }

  /** For each parameter of a constructor of all the fields, the place of its field. */
  Optional<List<Integer>> constructorOrder() {
    return isRecord()
        ? Optional.of(IntStream.range(0, fields.size()).boxed().toList())
        : constructors()
            .map(ExecutableElement::getParameters)
            .filter(parameters -> parameters.size() == fields.size())
            .map(parameters -> parameters.stream().map(this::placeOfField).toList())
            .filter(order -> !order.contains(-1))
            .filter(order -> order.stream().distinct().count() == fields.size() || hasCodec())
            .findFirst();
  }

  /**
   * The place of the first field that a parameter could fill, or -1. A class file need not have the
   * parameter's name, and then its type must tell.
   */
  private int placeOfField(VariableElement parameter) {
    boolean nameless = !facts.isSource(row) && nameOf(parameter).matches("arg\\d+");
    return IntStream.range(0, fields.size())
        .filter(i -> isTypeOf(fields.get(i), parameter.asType()))
        .filter(
            i -> nameless || fields.get(i).getSimpleName().contentEquals(parameter.getSimpleName()))
        .findFirst()
        .orElse(-1);
  }

  /** Whether the row's codec is compiled already, so that no constructor call is generated. */
  private boolean hasCodec() {
    return facts.elements.getTypeElement(codecName()) != null;
  }

  String codecName() {
    return RowRules.generatedName(facts.elements.getBinaryName(row).toString());
  }

  private Stream<ExecutableElement> constructors() {
    return TypeFacts.isInner(row)
        ? Stream.empty()
        : ElementFilter.constructorsIn(row.getEnclosedElements()).stream().filter(this::isCallable);
  }

  private static String accessor(String prefix, String field) {
    return prefix + Character.toUpperCase(field.charAt(0)) + field.substring(1);
  }

  /**
   * Prefers the exact name, but takes any case, since beans and Lombok differ on a field such as
   * {@code xPos}.
   */
  private Optional<String> method(List<String> names, Predicate<ExecutableType> fits) {
    List<String> fitting =
        facts
            .allMethods(row)
            .filter(method -> names.stream().anyMatch(nameOf(method)::equalsIgnoreCase))
            .filter(method -> isCallable(method) && fits.test(typeOf(method)))
            .map(RowAccess::nameOf)
            .toList();
    return names.stream()
        .flatMap(
            name ->
                fitting.contains(name)
                    ? Stream.of(name)
                    : fitting.stream().filter(name::equalsIgnoreCase))
        .findFirst();
  }

  private ExecutableType typeOf(ExecutableElement method) {
    return (ExecutableType) facts.types.asMemberOf((DeclaredType) row.asType(), method);
  }

  private static String nameOf(Element member) {
    return member.getSimpleName().toString();
  }

  private boolean isCallable(ExecutableElement method) {
    return isOpen(method)
        && method.getThrownTypes().isEmpty()
        && !method.getModifiers().contains(Modifier.STATIC);
  }

  private boolean isTypeOf(VariableElement field, TypeMirror type) {
    return facts.types.isSameType(PlainTypes.typeOf(field, row, facts), type);
  }

  private boolean isOpen(Element member) {
    return facts.isOpenTo(facts.packageOf(row), member);
  }

  private boolean isRecord() {
    return row.getKind() == ElementKind.RECORD;
  }
}
