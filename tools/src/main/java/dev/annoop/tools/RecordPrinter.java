package dev.annoop.tools;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.math.BigDecimal;
import java.text.Normalizer;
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
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/**
 * The Java source of the row for a shape. It is ASCII, and the names of columns and files stand
 * only with their escapes.
 */
final class RecordPrinter {
  /** A constructor can have no more parameters. */
  private static final int MOST_COMPONENTS = 254;

  private static final String RESERVED =
      "clone|finalize|getClass|hashCode|notify|notifyAll|toString|wait|record|var|yield";

  private final RowSpec spec;
  private final Set<String> imports = new TreeSet<>(Collections.singleton("dev.annoop.Row"));
  private final List<String> innerRows = new ArrayList<>();

  /**
   * In lower case, as a disk may compare them. It starts with the names that the source may need.
   */
  private final Set<String> typeNames =
      new HashSet<>(Arrays.asList("row", "column", "object", "record", "override", "system"));

  RecordPrinter(RowSpec spec) {
    this.spec = spec;
    // No column is ever given one of these five types.
    EnumSet.complementOf(EnumSet.of(Kind.BYTE, Kind.SHORT, Kind.CHAR, Kind.ENUM, Kind.ROW))
        .forEach(kind -> typeNames.add(kind.boxed.getSimpleName().toLowerCase(Locale.ROOT)));
  }

  String of(String name, InferredType row, String basis) {
    String declaration = declare(typeName(name), row, "");
    String reading = "RowFormat." + spec.format;
    if (RowRules.isDelimited(spec.format)) {
      String options =
          (spec.dialect == null ? "" : ", dialect = Dialect." + spec.dialect)
              + (spec.header ? "" : ", header = false");
      boolean usualDelimiter = spec.delimiter.equals(spec.format == RowFormat.TSV ? "\t" : ",");
      reading =
          options.isEmpty()
              ? reading
              : "value = "
                  + reading
                  + options
                  + (usualDelimiter ? "" : ", delimiter = " + literal(spec.delimiter));
    }
    return imports.stream().map(each -> "import " + each + ";\n").collect(joining())
        + "\n// For @InputRows("
        + reading
        + "). "
        + basis
        + "\n"
        + declaration
        + (innerRows.isEmpty() ? "" : "\n" + String.join("\n", innerRows))
        + "}\n";
  }

  /** Without its closing brace. */
  private String declare(String name, InferredType row, String indent) {
    Map<String, InferredType> kept = row.kept();
    StringBuilder text = new StringBuilder();
    row.fields.keySet().stream()
        .filter(column -> !kept.containsKey(column))
        .forEach(
            column ->
                text.append(indent)
                    .append("// No field can take the column ")
                    .append(literal(column))
                    .append(".\n"));
    row.fields.forEach(
        (column, shape) -> {
          String conflict = shape.conflict();
          if (conflict != null) {
            text.append(indent)
                .append("// The files disagree: the column ")
                .append(literal(column))
                .append(" is ")
                .append(escaped(conflict))
                .append(".\n");
          }
        });
    Set<String> names = new HashSet<>();
    List<String> fields = new ArrayList<>();
    kept.forEach((column, shape) -> fields.add(field(column, shape, names)));
    if (row.isOpen()) {
      fields.add("@Column(rest = true) String " + unique("otherKeys", names, String::valueOf));
    }
    text.append(indent).append("@Row\n").append(indent);
    return fields.size() > MOST_COMPONENTS
        ? text
            + (indent.isEmpty() ? "" : "static ")
            + "class "
            + name
            + " {\n"
            + fields.stream().map(field -> indent + "  " + field + ";\n").collect(joining())
        : text
            + "record "
            + name
            + fields.stream().collect(joining(",\n    " + indent, "(\n    " + indent, ") {"));
  }

  private String field(String column, InferredType shape, Set<String> names) {
    String camel = camel(column, "column");
    String word = Character.toLowerCase(camel.charAt(0)) + camel.substring(1);
    String name =
        unique(
            SourceVersion.isKeyword(word) || word.matches(RESERVED) ? word + "Value" : word,
            names,
            String::valueOf);
    InferredType leaf = shape.leaf();
    boolean decimal = leaf.settled() == BigDecimal.class;
    String attributes =
        Stream.of(
                name.equals(column) ? "" : "name = " + literal(column),
                shape.optional ? "optional = true" : "",
                leaf.precision < 0 ? "" : "precision = " + leaf.precision,
                decimal && leaf.scale >= 0 ? "scale = " + leaf.scale : "",
                leaf.settled() == Object.class ? "json = true" : "")
            .filter(attribute -> !attribute.isEmpty())
            .collect(joining(", "));
    if (!attributes.isEmpty()) {
      imports.add("dev.annoop.Column");
    }
    return (attributes.isEmpty() ? "" : "@Column(" + attributes + ") ")
        + type(shape, column)
        + " "
        + name;
  }

  private String type(InferredType shape, String column) {
    Class<?> type = shape.settled() == Object.class ? String.class : shape.settled();
    if (type == Object[].class) {
      String name = typeName(column);
      innerRows.add(declare(name, shape, "  ") + "}\n");
      return name;
    }
    if (!type.isArray() && !type.getName().startsWith("java.lang.")) {
      imports.add(type.getName());
    }
    return type == List.class || type == Map.class
        ? type.getSimpleName()
            + (type == Map.class ? "<String, " : "<")
            + type(requireNonNull(shape.element), column)
            + ">"
        : type.getSimpleName();
  }

  private String typeName(String text) {
    String camel = camel(text, "Data");
    return unique(
        Character.toUpperCase(camel.charAt(0)) + camel.substring(1),
        typeNames,
        name -> name.toLowerCase(Locale.ROOT));
  }

  /** Joins the text's ASCII words. The prefix comes first unless they start with a letter. */
  static String camel(String text, String prefix) {
    String words =
        Pattern.compile("[^A-Za-z0-9]+")
            .splitAsStream(Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("\\p{M}", ""))
            .filter(word -> !word.isEmpty())
            .map(
                word ->
                    word.substring(0, 1).toUpperCase(Locale.ROOT)
                        + (word.matches("[A-Z0-9]+")
                            ? word.substring(1).toLowerCase(Locale.ROOT)
                            : word.substring(1)))
            .collect(joining());
    return words.matches("[A-Z].*") ? words : prefix + words;
  }

  static String unique(String name, Set<String> taken, UnaryOperator<String> key) {
    String free = name;
    for (int number = 2; !taken.add(key.apply(free)); number++) {
      free = name + number;
    }
    return free;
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
