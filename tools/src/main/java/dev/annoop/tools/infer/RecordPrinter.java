package dev.annoop.tools.infer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/**
 * Prints the Java source of a row class. The source is ASCII, so the names of columns and files are
 * escaped.
 */
public final class RecordPrinter {
  /** A constructor can have no more parameters. */
  private static final int MOST_COMPONENTS = 254;

  private static final String RESERVED =
      "clone|finalize|getClass|hashCode|notify|notifyAll|toString|wait|record|var|yield";

  private final RowSpec spec;
  private final Set<String> imports = new TreeSet<>(Collections.singleton("dev.annoop.Row"));
  private final List<String> innerRows = new ArrayList<>();

  /**
   * The names that a new type cannot have. They are in lower case, since a disk may ignore case.
   */
  private final Set<String> typeNames =
      new HashSet<>(Arrays.asList("row", "column", "object", "record", "override", "system"));

  public RecordPrinter(RowSpec spec) {
    this.spec = spec;
    // No column is ever given one of these five types.
    EnumSet.complementOf(EnumSet.of(Kind.BYTE, Kind.SHORT, Kind.CHAR, Kind.ENUM, Kind.ROW))
        .forEach(kind -> typeNames.add(kind.boxed.getSimpleName().toLowerCase(Locale.ROOT)));
  }

  public String of(String name, InferredType row, String basis) {
    String declaration = declare(typeName(name), row, "");

    return imports.stream().map(each -> "import " + each + ";\n").collect(joining())
        + "\n// For @InputRows("
        + inputRows()
        + "). "
        + basis
        + "\n"
        + declaration
        + (innerRows.isEmpty() ? "" : "\n" + String.join("\n", innerRows))
        + "}\n";
  }

  /** The attributes of the {@code @InputRows} that reads the files. */
  private String inputRows() {
    String format = "RowFormat." + spec.format;
    if (!RowRules.isDelimited(spec.format) || (spec.dialect == null && spec.header)) {
      return format;
    }
    boolean usualDelimiter = spec.delimiter.equals(spec.format == RowFormat.TSV ? "\t" : ",");
    return "value = "
        + format
        + (spec.dialect == null ? "" : ", dialect = Dialect." + spec.dialect)
        + (spec.header ? "" : ", header = false")
        + (usualDelimiter ? "" : ", delimiter = " + literal(spec.delimiter));
  }

  /** Returns the declaration of a row class, without its closing brace. */
  private String declare(String name, InferredType row, String indent) {
    Map<String, InferredType> kept = row.kept();
    StringBuilder text = new StringBuilder();
    for (String column : row.fields.keySet()) {
      if (!kept.containsKey(column)) {
        text.append(indent + "// No field can take the column " + literal(column) + ".\n");
      }
    }
    row.fields.forEach(
        (column, inferred) -> {
          String conflict = inferred.conflict();
          if (conflict != null) {
            String clash = literal(column) + " is " + escaped(conflict);
            text.append(indent + "// The files disagree: the column " + clash + ".\n");
          }
        });
    Set<String> names = new HashSet<>();
    List<String> fields = new ArrayList<>();
    kept.forEach((column, inferred) -> fields.add(field(column, inferred, names)));
    if (row.hasTooManyKeys()) {
      fields.add(
          "@Column(rest = true) String " + ColumnNames.unique("otherKeys", names, String::valueOf));
    }
    text.append(indent).append("@Row\n").append(indent);
    if (fields.size() <= MOST_COMPONENTS) {
      String components = String.join(",\n    " + indent, fields);
      return text + "record " + name + "(\n    " + indent + components + ") {";
    }
    text.append(indent.isEmpty() ? "class " : "static class ").append(name).append(" {\n");
    fields.forEach(field -> text.append(indent + "  " + field + ";\n"));
    return text.toString();
  }

  private String field(String column, InferredType inferred, Set<String> names) {
    String camel = ColumnNames.camel(column, "column");
    String word = Character.toLowerCase(camel.charAt(0)) + camel.substring(1);
    String name =
        ColumnNames.unique(
            SourceVersion.isKeyword(word) || word.matches(RESERVED) ? word + "Value" : word,
            names,
            String::valueOf);
    InferredType leaf = inferred.leaf();
    boolean decimal = leaf.fieldClass() == BigDecimal.class;
    String attributes =
        Stream.of(
                name.equals(column) ? "" : "name = " + literal(column),
                inferred.optional ? "optional = true" : "",
                leaf.precision < 0 ? "" : "precision = " + leaf.precision,
                decimal && leaf.scale >= 0 ? "scale = " + leaf.scale : "",
                leaf.fieldClass() == Object.class ? "json = true" : "")
            .filter(attribute -> !attribute.isEmpty())
            .collect(joining(", "));
    if (!attributes.isEmpty()) {
      imports.add("dev.annoop.Column");
    }
    return (attributes.isEmpty() ? "" : "@Column(" + attributes + ") ")
        + type(inferred, column)
        + " "
        + name;
  }

  private String type(InferredType inferred, String column) {
    Class<?> type = inferred.fieldClass() == Object.class ? String.class : inferred.fieldClass();
    if (type == Object[].class) {
      String name = typeName(column);
      innerRows.add(declare(name, inferred, "  ") + "}\n");
      return name;
    }
    if (!type.isArray() && !type.getName().startsWith("java.lang.")) {
      imports.add(type.getName());
    }
    if (type != List.class && type != Map.class) {
      return type.getSimpleName();
    }
    String opening = type == Map.class ? "Map<String, " : "List<";
    return opening + type(requireNonNull(inferred.element), column) + ">";
  }

  private String typeName(String text) {
    String camel = ColumnNames.camel(text, "Data");
    return ColumnNames.unique(
        Character.toUpperCase(camel.charAt(0)) + camel.substring(1),
        typeNames,
        name -> name.toLowerCase(Locale.ROOT));
  }

  private static String literal(String text) {
    return '"' + escaped(text) + '"';
  }

  /**
   * A control character gets an octal escape, since the compiler reads a Unicode one before all
   * else.
   */
  private static String escaped(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        escaped.append('\\').append(c);
      } else if (c < ' ') {
        escaped.append(String.format("\\%03o", (int) c));
      } else {
        escaped.append(c < 0x7F ? String.valueOf(c) : String.format("\\u%04x", (int) c));
      }
    }
    return escaped.toString();
  }
}
