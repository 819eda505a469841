package dev.annoop.processor.check.field;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.TypeName;
import dev.annoop.internal.JobRules;
import dev.annoop.processor.check.Attributes;
import dev.annoop.processor.check.ClassChecks;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.OptionModel;
import dev.annoop.processor.model.SideFileModel;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.type.TypeMirror;

/** Reads and checks the options that {@code @Param} and {@code @CacheFile} fields make. */
final class OptionReader {

  private static final Set<String> PARAM_CLASSES =
      Set.of("java.lang.String", "java.util.regex.Pattern", PlainTypes.DECIMAL, PlainTypes.DATE);

  private final Scope scope;
  private final TypeFacts facts;
  private final Predicate<String> hasAnnotation;
  private final SideFileReader sideFiles;
  private final Set<String> inputs = new HashSet<>();
  private final Map<String, OptionModel> options = new HashMap<>();

  OptionReader(Scope scope, Predicate<String> hasAnnotation) {
    this.scope = scope;
    this.facts = scope.facts;
    this.hasAnnotation = hasAnnotation;
    this.sideFiles = new SideFileReader(scope);
  }

  void addInput(String name, Place mapper) {
    checkFree(name, mapper, "mapper");
    inputs.add(name);
  }

  private void checkFree(String name, Place place, String namer) {
    if (JobRules.isBuiltIn(name) || JobRules.annotationOf(name).filter(hasAnnotation).isPresent()) {
      scope.report(Problem.OPTION_CLASH, place, name, "is built in", namer);
    } else if (inputs.contains(name)) {
      scope.report(Problem.OPTION_CLASH, place, name, "already names a mapper's input", namer);
    }
  }

  Optional<OptionModel> read(Element field, Use use, Place place) {
    String name = Names.kebab(field.getSimpleName().toString());
    TypeMirror type = Unresolved.check(field.asType());
    boolean param = use.name().equals(Use.PARAM);
    Optional<SideFileModel> sideFile = param ? Optional.empty() : sideFiles.read(type, use, place);
    if (param ? !isParam(type, use, place) : sideFile.isEmpty()) {
      return Optional.empty();
    }
    OptionModel option =
        new OptionModel(
            name,
            TypeName.get(type),
            sideFile,
            use.string("value").orElse(""),
            param ? "" : new Attributes(scope, use).charset().orElse(""),
            use.flag("required").orElse(!param),
            use.string("description").orElse(""));
    register(option, place);
    return Optional.of(option);
  }

  OptionModel merged(OptionModel option) {
    return requireNonNull(options.get(option.name()));
  }

  /** Returns false after reporting a type that no option can fill. */
  private boolean isParam(TypeMirror type, Use use, Place place) {
    TypeName typeName = TypeName.get(type);
    if (!typeName.isPrimitive()
        && !typeName.isBoxedPrimitive()
        && Stream.concat(PARAM_CLASSES.stream(), PlainTypes.TIMES.stream())
            .noneMatch(name -> facts.is(type, name))
        && facts.element(type).filter(element -> element.getKind() == ElementKind.ENUM).isEmpty()) {
      scope.report(
          Problem.FIELD_TYPE,
          place,
          use.name(),
          typeName,
          "String, a primitive or its box, an enum, Pattern, BigDecimal, LocalDate, LocalTime,"
              + " LocalDateTime or Instant");
      return false;
    }
    ClassChecks.checkVisible(scope, type, place);
    return true;
  }

  private void register(OptionModel option, Place place) {
    String name = option.name();
    checkFree(name, place, "field");
    OptionModel other = options.getOrDefault(name, option);
    if (!other.type().box().equals(option.type().box())
        || !other.sideFile().equals(option.sideFile())) {
      scope.report(
          Problem.OPTION_CLASH, place, name, "already fills a field of another type", "field");
    } else if (!other.defaultPath().equals(option.defaultPath())) {
      scope.report(Problem.OPTION_CLASH, place, name, "already has another default path", "field");
    } else if (!other.charset().equalsIgnoreCase(option.charset())) {
      scope.report(Problem.OPTION_CLASH, place, name, "already has another charset", "field");
    }
    options.put(
        name,
        new OptionModel(
            name,
            other.type(),
            other.sideFile(),
            other.defaultPath(),
            other.charset(),
            other.required() || option.required(),
            other.description().isEmpty() ? option.description() : other.description()));
  }
}
