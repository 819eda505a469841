package dev.annoop.it.readers;

import static java.util.stream.Collectors.joining;

import dev.annoop.RowFormat;
import dev.annoop.harness.Compiled;
import dev.annoop.harness.RowJobs;
import dev.annoop.internal.RowRules;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A folder with one type's edge values in one format. Each value has a row, whose {@code id} is its
 * place among them, and the last row is for null.
 */
record EdgeTable(Path root, String stage, RowFormat format, FieldType type) {
  private static final String ROWS =
      """
      @Row public record Flat%1$s(int id, %2$s v, %3$s neverNull) {}
      @Row public record Part%1$s(%2$s innerValue) {}
      @Row public record Nested%1$s(int id, %2$s v, %3$s neverNull, %4$s List<%5$s> items,
          %4$s Map<String, %5$s> byName, Part%1$s part, List<Map<String, Part%1$s>> deep) {}
      """;

  private static final Map<String, String> PRIMITIVES =
      Map.of(
          "Boolean",
          "boolean",
          "Byte",
          "byte",
          "Short",
          "short",
          "Integer",
          "int",
          "Long",
          "long",
          "Float",
          "float",
          "Double",
          "double",
          "Character",
          "char");

  Path folder() {
    return root.resolve(stage + "/" + format + "/" + type);
  }

  /** Compiles the rows of all types, as a user's build would. */
  static URLClassLoader compileRows(Path scratch) throws IOException {
    String source =
        Stream.of(FieldType.values())
            .map(EdgeTable::rowsOf)
            .collect(
                joining(
                    "",
                    "import dev.annoop.*; import java.util.*; public class Edges {\n",
                    "public enum Colour { RED, DARK_GREEN, BLUE } }"));
    return new URLClassLoader(
        new URL[] {Compiled.of(source, "Edges", scratch).folder().toUri().toURL()},
        EdgeTable.class.getClassLoader());
  }

  private static String rowsOf(FieldType type) {
    int name = type.declaration.lastIndexOf(' ') + 1;
    return ROWS.formatted(
        type,
        type.declaration,
        PRIMITIVES.getOrDefault(type.declaration, type.declaration),
        type.declaration.substring(0, name),
        type.declaration.substring(name));
  }

  boolean isNested() {
    return !RowRules.isDelimited(format);
  }

  String kind() {
    return format.name().toLowerCase(Locale.ROOT);
  }

  int rows() {
    return type.values.size() + 1;
  }

  /** A row's values, where an inner row is what the function makes of its one value. */
  List<Object> row(int id, Function<Object, Object> leaf, Function<Object, Object> part) {
    boolean isNull = id == type.values.size();
    Object value = isNull ? null : leaf.apply(type.values.get(id));
    List<Object> row =
        new ArrayList<>(Arrays.asList(id, value, isNull ? leaf.apply(type.values.get(0)) : value));
    if (isNested() && isNull) {
      row.addAll(Arrays.asList(null, null, null, List.of()));
    } else if (isNested()) {
      row.add(Arrays.asList(value, null, value));
      // Some readers take JSON's objects for rows, whose fields are fixed and are words.
      boolean json = format == RowFormat.JSON;
      Map<String, Object> parts =
          new TreeMap<>(Map.of("a", part.apply(value), "b", part.apply(null)));
      row.add(Map.of(json ? "k" : "Key é", value));
      row.add(part.apply(value));
      row.add(json ? List.of(parts) : List.of(parts, Map.of()));
    }
    return row;
  }

  /**
   * Writes two files, whose bounds let a reader pass over one of them. NaN is the greatest value,
   * and is in the file of the least, where bounds that leave it out would hide it.
   */
  void write(ClassLoader classes) throws Exception {
    Constructor<?> row =
        classes.loadClass("Edges$" + (isNested() ? "Nested" : "Flat") + type).getConstructors()[0];
    Constructor<?> part = classes.loadClass("Edges$Part" + type).getConstructors()[0];
    List<Object> constants = List.of(classes.loadClass("Edges$Colour").getEnumConstants());
    List<List<Object>> files = List.of(new ArrayList<>(), new ArrayList<>());
    for (int id = 0; id < rows(); id++) {
      boolean high =
          id >= type.values.size() / 2
              && id < type.values.size()
              && !type.values.get(id).toString().equals("NaN");
      Function<Object, Object> leaf =
          value ->
              type != FieldType.ENUM
                  ? value
                  : constants.stream()
                      .filter(each -> each.toString().equals(value))
                      .findAny()
                      .get();
      files
          .get(high ? 1 : 0)
          .add(create(row, row(id, leaf, v -> create(part, new Object[] {v})).toArray()));
    }
    for (int i = 0; i < files.size(); i++) {
      Path file = RowJobs.write(folder(), format, files.get(i));
      Files.move(file, folder().resolve(i + "." + kind()));
    }
  }

  private static Object create(Constructor<?> row, Object[] values) {
    try {
      return row.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(row.toString(), e);
    }
  }
}
