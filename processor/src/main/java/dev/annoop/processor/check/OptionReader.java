package dev.annoop.processor.check;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import dev.annoop.RowFormat;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.OptionModel;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Reads and checks the options that {@code @Param} and {@code @CacheFile} fields make. */
final class OptionReader {
  private static final Set<String> BUILT_IN =
      Set.of(
          "reducers",
          "threads",
          "include",
          "exclude",
          "charset",
          "compress",
          "overwrite",
          "overwrite-all",
          "overwrite-partitions",
          "skip-bad-files",
          "skip-bad-records",
          "detach",
          "dry-run",
          "help");

  private static final Map<String, String> BUILT_IN_WITH =
      Map.of(
          "max-split-size", Use.COMBINE_SMALL_FILES,
          "samples", Use.TOTAL_ORDER,
          "delimiter", Use.OUTPUT_DELIMITER);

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

  private final Scope scope;
  private final TypeFacts facts;
  private final Predicate<String> hasAnnotation;
  private final List<RowModel> rows;
  private final Set<String> inputs = new HashSet<>();
  private final Map<String, OptionModel> options = new HashMap<>();

  /** Adds the rows that side files hold to the list. */
  OptionReader(Scope scope, Predicate<String> hasAnnotation, List<RowModel> rows) {
    this.scope = scope;
    this.facts = scope.facts;
    this.hasAnnotation = hasAnnotation;
    this.rows = rows;
  }

  void addInput(String name, Place mapper) {
    checkFree(name, mapper, "mapper");
    inputs.add(name);
  }

  private void checkFree(String name, Place place, String namer) {
    if (BUILT_IN.contains(name) || hasAnnotation.test(BUILT_IN_WITH.getOrDefault(name, ""))) {
      scope.report(Problem.OPTION_CLASH, place, name, "is built in", namer);
    } else if (inputs.contains(name)) {
      scope.report(Problem.OPTION_CLASH, place, name, "already names a mapper's input", namer);
    }
  }

  Optional<OptionModel> read(Element field, Use use, Place place) {
    String name = Names.kebab(field.getSimpleName().toString());
    TypeMirror type = Unresolved.check(field.asType());
    boolean param = use.name().equals(Use.PARAM);
    Optional<CodeBlock> form =
        param
            ? param(type, use, place)
            : use.constants("format").isEmpty() && use.string("key").orElse("").isEmpty()
                ? cacheFile(type, use, place)
                : rows(type, use, place);
    Optional<OptionModel> option =
        form.map(
            sideFile ->
                new OptionModel(
                    name,
                    TypeName.get(type),
                    sideFile,
                    use.string("value").orElse(""),
                    use.flag("required").orElse(!param),
                    use.string("description").orElse("")));
    option.ifPresent(found -> register(found, place));
    return option;
  }

  OptionModel merged(OptionModel option) {
    return requireNonNull(options.get(option.name()));
  }

  private Optional<CodeBlock> unfit(TypeMirror type, Use use, Place place, String wanted) {
    scope.report(Problem.FIELD_TYPE, place, use.name(), TypeName.get(type), wanted);
    return Optional.empty();
  }

  private Optional<CodeBlock> param(TypeMirror type, Use use, Place place) {
    TypeName typeName = TypeName.get(type);
    if (!typeName.isPrimitive()
        && !typeName.isBoxedPrimitive()
        && !facts.is(type, "java.lang.String")
        && !facts.is(type, "java.util.regex.Pattern")
        && facts.element(type).filter(element -> element.getKind() == ElementKind.ENUM).isEmpty()) {
      return unfit(type, use, place, "String, a primitive or its box, an enum or Pattern");
    }
    ClassChecks.checkVisible(scope, type, place);
    return Optional.of(CodeBlock.of(""));
  }

  private Optional<CodeBlock> cacheFile(TypeMirror type, Use use, Place place) {
    String form = SIDE_FILES.get(TypeName.get(type).toString());
    boolean archive = use.flag("archive").orElse(false);
    if (form == null || (archive && !form.equals("PATH") && !form.equals("FILE"))) {
      return unfit(
          type,
          use,
          place,
          archive
              ? "java.nio.file.Path or File for an archive"
              : "java.nio.file.Path, File, byte[], String, List<String>, Set<String>, Map<String,"
                  + " String> or Properties; or name the format of its rows");
    }
    return Optional.of(CodeBlock.of("$L", archive ? "ARCHIVE_" + form : form));
  }

  private Optional<CodeBlock> rows(TypeMirror type, Use use, Place place) {
    String key = use.string("key").orElse("");
    List<? extends TypeMirror> arguments =
        type.getKind() == TypeKind.DECLARED ? ((DeclaredType) type).getTypeArguments() : List.of();
    Optional<TypeElement> row =
        facts.is(type, key.isEmpty() ? "java.util.List" : "java.util.Map") && !arguments.isEmpty()
            ? PlainTypes.row(arguments.get(arguments.size() - 1), facts)
            : Optional.empty();
    if (row.isEmpty() || use.constants("format").size() != 1 || use.flag("archive").orElse(false)) {
      return unfit(
          type,
          use,
          place,
          "one format with a List of a @Row, or one format and a key with a Map to a @Row");
    }
    RowFormat format = RowFormat.valueOf(use.constants("format").get(0));
    ClassChecks.checkVisible(scope, row.get().asType(), place);
    rows.addAll(RowAnalyzer.analyze(row.get(), place, facts, scope.findings));
    new FormatChecks(scope, place).checkReadable(format, row.get());
    if (key.isEmpty()) {
      return Optional.of(CodeBlock.of("rows($T.$L, $T.class)", RowFormat.class, format, row.get()));
    }
    Map<String, TypeName> keys = new LinkedHashMap<>();
    PlainTypes.fields(row.get(), facts).stream()
        .filter(
            field ->
                PlainTypes.isScalar(field.asType(), facts) && !PlainTypes.isBytes(field.asType()))
        .forEach(
            field ->
                keys.put(field.getSimpleName().toString(), TypeName.get(field.asType()).box()));
    TypeName keyType = keys.get(key);
    if (keyType == null) {
      return unfit(type, use, place, "one of " + String.join(", ", keys.keySet()) + " as its key");
    }
    if (!keyType.equals(TypeName.get(arguments.get(0)))) {
      return unfit(type, use, place, keyType + " keys, as the field " + key + " has");
    }
    ClassChecks.checkVisible(scope, arguments.get(0), place);
    return Optional.of(
        CodeBlock.of(
            "rowsBy($T.$L, $T.class, $S, $T.class)",
            RowFormat.class,
            format,
            row.get(),
            key,
            keyType));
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
