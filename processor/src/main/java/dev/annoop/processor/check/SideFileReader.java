package dev.annoop.processor.check;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.RowFormat;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.model.SideFileModel;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Reads and checks the form in which a {@code @CacheFile} field takes its file. */
final class SideFileReader {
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
  private final List<RowModel> rows;

  /** Adds the rows that side files hold to the list. */
  SideFileReader(Scope scope, List<RowModel> rows) {
    this.scope = scope;
    this.facts = scope.facts;
    this.rows = rows;
  }

  /** Empty after reporting what is wrong. */
  Optional<SideFileModel> read(TypeMirror type, Use use, Place place) {
    return use.constants("format").isEmpty()
            && use.string("key").orElse("").isEmpty()
            && use.constants("dialect").isEmpty()
            && use.strings("nulls").isEmpty()
        ? whole(type, use, place)
        : rows(type, use, place);
  }

  private Optional<SideFileModel> whole(TypeMirror type, Use use, Place place) {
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
    return Optional.of(new SideFileModel.Named(archive ? "ARCHIVE_" + form : form));
  }

  private Optional<SideFileModel> rows(TypeMirror type, Use use, Place place) {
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
    FormatChecks checks = new FormatChecks(scope, place);
    checks.checkReadable(format, row.get());
    checks.checkLayout(format, use);
    if (key.isEmpty()) {
      return Optional.of(
          new SideFileModel.Rows(format, ClassName.get(row.get()), FormatChecks.dialect(use)));
    }
    Map<String, TypeName> keys = new LinkedHashMap<>();
    PlainTypes.fieldTypes(row.get(), facts)
        .forEach(
            (name, field) -> {
              if (PlainTypes.isKey(field, facts)) {
                keys.put(name, TypeName.get(field).box());
              }
            });
    TypeName keyType = keys.get(key);
    if (keyType == null) {
      return unfit(type, use, place, "one of " + String.join(", ", keys.keySet()) + " as its key");
    }
    if (!keyType.equals(TypeName.get(arguments.get(0)))) {
      return unfit(type, use, place, keyType + " keys, as the field " + key + " has");
    }
    ClassChecks.checkVisible(scope, arguments.get(0), place);
    return Optional.of(
        new SideFileModel.RowsByKey(
            format, ClassName.get(row.get()), key, keyType, FormatChecks.dialect(use)));
  }

  private Optional<SideFileModel> unfit(TypeMirror type, Use use, Place place, String wanted) {
    scope.report(Problem.FIELD_TYPE, place, use.name(), TypeName.get(type), wanted);
    return Optional.empty();
  }
}
