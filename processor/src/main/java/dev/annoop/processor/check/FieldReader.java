package dev.annoop.processor.check;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.FieldModel;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.OptionModel;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Reads and checks the {@code @Param} and {@code @CacheFile} fields of a job's classes. */
final class FieldReader {
  private static final Set<String> BUILT_IN =
      Set.of(
          "reducers",
          "threads",
          "include",
          "exclude",
          "charset",
          "compress",
          "overwrite",
          "skip-bad-files",
          "skip-bad-records",
          "detach",
          "dry-run",
          "help");
  private static final Map<String, String> BUILT_IN_WITH =
      Map.of(
          "max-split-size",
          Use.COMBINE_SMALL_FILES,
          "samples",
          Use.TOTAL_ORDER,
          "delimiter",
          Use.OUTPUT_DELIMITER);

  /** Field types, and the runtime's names for them. */
  private static final Map<String, String> SIDE_FILES =
      Map.of(
          "java.nio.file.Path", "PATH",
          "java.io.File", "FILE",
          "byte[]", "BYTES",
          "java.lang.String", "STRING",
          "java.util.List<java.lang.String>", "LIST",
          "java.util.Set<java.lang.String>", "SET",
          "java.util.Map<java.lang.String, java.lang.String>", "MAP",
          "java.util.Properties", "PROPERTIES");

  private final JobContext context;
  private final TypeFacts facts;
  private final Map<String, OptionModel> options = new HashMap<>();
  private final List<FieldModel> fields = new ArrayList<>();
  private final Map<Element, TypeElement> filledThrough = new HashMap<>();

  private FieldReader(JobContext context) {
    this.context = context;
    this.facts = context.facts;
  }

  static List<FieldModel> read(JobContext context) {
    FieldReader reader = new FieldReader(context);
    for (Role role : List.of(Role.MAPPER, Role.REDUCER, Role.COMBINER)) {
      context.job.part(role).ifPresent(part -> reader.readClass(part, role));
    }
    // Fields that share an option all get its merged form.
    return reader.fields.stream()
        .map(
            field ->
                new FieldModel(
                    field.owner(),
                    field.role(),
                    field.field(),
                    requireNonNull(reader.options.get(field.option().name()))))
        .toList();
  }

  private void readClass(Part part, Role role) {
    Set<Name> hiding = new HashSet<>();
    for (TypeElement type : facts.lineage(part.type())) {
      for (VariableElement field : ElementFilter.fieldsIn(type.getEnclosedElements())) {
        boolean hidden = !hiding.add(field.getSimpleName());
        TypeElement earlier = filledThrough.putIfAbsent(field, part.type());
        if (earlier == null || !facts.isAssignable(part.type().asType(), earlier.asType())) {
          option(field, part)
              .ifPresent(
                  option ->
                      fields.add(
                          new FieldModel(
                              ClassName.get(part.type()),
                              role.attribute,
                              new Member(field, !hidden && isDirect(field, part)),
                              option)));
        }
      }
    }
  }

  /**
   * A generic class's literal is raw, and a package's own field is not inherited through another
   * package.
   */
  private boolean isDirect(VariableElement field, Part part) {
    List<TypeElement> lineage = facts.lineage(part.type());
    return part.type().getTypeParameters().isEmpty()
        && (field.getModifiers().contains(Modifier.PUBLIC)
            || lineage.subList(0, lineage.indexOf(field.getEnclosingElement()) + 1).stream()
                .allMatch(type -> facts.packageOf(type).equals(context.packageName())));
  }

  private Optional<OptionModel> option(VariableElement field, Part part) {
    Optional<Use> param = context.find(field, Use.PARAM, part);
    Optional<Use> cacheFile = context.find(field, Use.CACHE_FILE, part);
    if (param.isEmpty() && cacheFile.isEmpty()) {
      return Optional.empty();
    }
    Place place = facts.place(field, part.place());
    if (param.isPresent() && cacheFile.isPresent()) {
      context.report(Problem.CONFLICT, place, "@Param", "@CacheFile");
      return Optional.empty();
    }
    Stream.of(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
        .filter(field.getModifiers()::contains)
        .findFirst()
        .ifPresent(
            modifier ->
                context.report(Problem.FIELD_MODIFIER, place, field.getSimpleName(), modifier));
    if (!facts.isVisibleFrom(facts.packageOf(field), TypeFacts.outer(field))) {
      context.report(
          Problem.NOT_ACCESSIBLE, place, context.packageName(), TypeFacts.outer(field).asType());
    }
    String name = Names.kebab(field.getSimpleName().toString());
    TypeMirror type = Unresolved.check(field.asType());
    Optional<OptionModel> option =
        param.isPresent()
            ? param(name, type, param.get(), place)
            : cacheFile(name, type, cacheFile.get(), place);
    option.ifPresent(found -> register(found, place));
    return option;
  }

  private Optional<OptionModel> param(String name, TypeMirror type, Use use, Place place) {
    TypeName typeName = TypeName.get(type);
    if (!typeName.isPrimitive()
        && !typeName.isBoxedPrimitive()
        && !facts.is(type, "java.lang.String")
        && !facts.is(type, "java.util.regex.Pattern")
        && facts.element(type).filter(element -> element.getKind() == ElementKind.ENUM).isEmpty()) {
      context.report(
          Problem.FIELD_TYPE,
          place,
          use.name(),
          typeName,
          "String, a primitive or its box, an enum or Pattern");
      return Optional.empty();
    }
    ClassChecks.checkVisible(context, type, place);
    return Optional.of(
        new OptionModel(
            name,
            typeName,
            "",
            "",
            use.flag("required").orElse(false),
            use.string("description").orElse("")));
  }

  private Optional<OptionModel> cacheFile(String name, TypeMirror type, Use use, Place place) {
    TypeName typeName = TypeName.get(type);
    String form = SIDE_FILES.get(typeName.toString());
    boolean archive = use.flag("archive").orElse(false);
    if (form == null || (archive && !form.equals("PATH") && !form.equals("FILE"))) {
      context.report(
          Problem.FIELD_TYPE,
          place,
          use.name(),
          typeName,
          archive
              ? "java.nio.file.Path or File for an archive"
              : "java.nio.file.Path, File, byte[], String, List<String>, Set<String>, Map<String,"
                  + " String> or Properties");
      return Optional.empty();
    }
    return Optional.of(
        new OptionModel(
            name,
            typeName,
            archive ? "ARCHIVE_" + form : form,
            use.string("value").orElse(""),
            use.flag("required").orElse(true),
            use.string("description").orElse("")));
  }

  private void register(OptionModel option, Place place) {
    String name = option.name();
    if (BUILT_IN.contains(name) || context.has(BUILT_IN_WITH.getOrDefault(name, ""))) {
      context.report(Problem.OPTION_CLASH, place, name, "is built in");
    }
    OptionModel other = options.getOrDefault(name, option);
    if (!other.type().box().equals(option.type().box())
        || !other.sideFile().equals(option.sideFile())) {
      context.report(Problem.OPTION_CLASH, place, name, "already fills a field of another type");
    } else if (!other.defaultPath().equals(option.defaultPath())) {
      context.report(Problem.OPTION_CLASH, place, name, "already has another default path");
    }
    options.put(
        name,
        new OptionModel(
            name,
            other.type(),
            other.sideFile(),
            other.defaultPath(),
            other.required() || option.required(),
            other.description().isEmpty() ? option.description() : other.description()));
  }
}
