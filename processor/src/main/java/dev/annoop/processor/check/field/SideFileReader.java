package dev.annoop.processor.check.field;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.RowFormat;
import dev.annoop.processor.check.ClassChecks;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.check.row.FormatChecks;
import dev.annoop.processor.check.row.RowAnalyzer;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.Setting;
import dev.annoop.processor.model.SideFileModel;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** Reads and checks the form in which a {@code @CacheFile} field takes its file. */
record SideFileReader(Scope scope) {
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

  /** Returns nothing after reporting what is wrong. */
  Optional<SideFileModel> read(TypeMirror type, Use use, Place place) {
    boolean holdsRows =
        !use.constants("format").isEmpty()
            || use.text("key").isPresent()
            || use.dialect().isPresent()
            || use.nulls().isPresent();
    return holdsRows ? rows(type, use, place) : whole(type, use, place);
  }

  private Optional<SideFileModel> whole(TypeMirror type, Use use, Place place) {
    String form = SIDE_FILES.get(TypeName.get(type).toString());
    boolean archive = use.isTrue("archive");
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
    return Optional.of(
        new SideFileModel(archive ? "ARCHIVE_" + form : form, List.of(), Optional.empty()));
  }

  private Optional<SideFileModel> rows(TypeMirror type, Use use, Place place) {
    TypeFacts facts = scope.facts;
    String key = use.string("key").orElse("");
    List<? extends TypeMirror> arguments = TypeFacts.typeArguments(type);
    String collection = key.isEmpty() ? "java.util.List" : "java.util.Map";
    Optional<TypeElement> row =
        facts.is(type, collection) && !arguments.isEmpty()
            ? PlainTypes.row(arguments.get(arguments.size() - 1), facts)
            : Optional.empty();
    if (row.isEmpty() || use.constants("format").size() != 1 || use.isTrue("archive")) {
      return unfit(
          type,
          use,
          place,
          "one format with a List of a @Row, or one format and a key with a Map to a @Row");
    }
    RowFormat format = RowFormat.valueOf(use.constants("format").get(0));
    ClassChecks.checkVisible(scope, row.get().asType(), place);
    RowAnalyzer.analyze(row.get(), place, scope);
    FormatChecks checks = new FormatChecks(scope, place);
    checks.checkReadable(format, row.get());
    checks.checkLayout(format, use);
    TypeName rowType = ClassName.get(row.get());
    if (key.isEmpty()) {
      return Optional.of(model(new Setting("rows", List.of(format, rowType)), rowType, use));
    }
    Map<String, TypeMirror> keys = PlainTypes.keyFields(row.get(), facts);
    if (!keys.containsKey(key)) {
      return unfit(type, use, place, "one of " + String.join(", ", keys.keySet()) + " as its key");
    }
    TypeName keyType = TypeName.get(keys.get(key)).box();
    if (!keyType.equals(TypeName.get(arguments.get(0)))) {
      return unfit(type, use, place, keyType + " keys, as the field " + key + " has");
    }
    ClassChecks.checkVisible(scope, arguments.get(0), place);
    Setting form = new Setting("rowsBy", List.of(format, rowType, key, keyType));
    return Optional.of(model(form, rowType, use));
  }

  private static SideFileModel model(Setting form, TypeName row, Use use) {
    List<Setting> calls = new ArrayList<>(List.of(form));
    use.dialect().ifPresent(dialect -> calls.add(new Setting("dialect", List.of(dialect))));
    use.nulls().ifPresent(text -> calls.add(new Setting("nulls", List.of(text))));
    return new SideFileModel("", calls, Optional.of(row));
  }

  private Optional<SideFileModel> unfit(TypeMirror type, Use use, Place place, String wanted) {
    scope.report(Problem.FIELD_TYPE, place, use.name(), TypeName.get(type), wanted);
    return Optional.empty();
  }
}
