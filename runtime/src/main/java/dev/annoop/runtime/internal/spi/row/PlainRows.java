package dev.annoop.runtime.internal.spi.row;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.spi.ClassFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds out from bytecode whether a row's class only holds its fields. A constructor or an accessor
 * may check or change a value, and then a column does not tell what the row would give.
 */
final class PlainRows {
  /** {@code aload_0, getfield}, and a return. */
  private static final Pattern GETTER = Pattern.compile("(?s)\\x2a\\xb4(..)[\\xac-\\xb0]");

  /** {@code aload_0}, the load of a parameter, and {@code putfield}. */
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?s)\\x2a(?:[\\x15-\\x19](.)|([\\x1a-\\x2d]))\\xb5(..)");

  /** What is left of a setter, or of a constructor, which calls its superclass's. */
  private static final Pattern BESIDE_ASSIGNMENTS =
      Pattern.compile("(?s)(\\x2a\\xb7..)?(\\xb1|\\x2a\\xb0)");

  private static final int FIRST_SHORT_LOAD = 0x1a;

  private final DataType row;
  private final ClassFile file;

  private PlainRows(DataType row, ClassFile file) {
    this.row = row;
    this.file = file;
  }

  /** Whatever is not plainly harmless counts against it. */
  static boolean isPlain(DataType row, Class<?> codec) {
    if (!row.javaClass.getSuperclass().getName().matches("java\\.lang\\.(Object|Record)")) {
      return false;
    }
    try {
      byte[] own = ClassFile.bytesOf(row.javaClass);
      byte[] generated = ClassFile.bytesOf(codec);
      if (own == null || generated == null) {
        return false;
      }
      PlainRows check = new PlainRows(row, new ClassFile(own));
      Map<String, String> code = check.file.code();
      return new ClassFile(generated)
          .callsTo(row.javaClass)
          .allMatch(method -> check.onlyMoves(method, code.getOrDefault(method, "")));
    } catch (IOException e) {
      return false;
    }
  }

  private boolean onlyMoves(String method, String code) {
    // What a constructor without parameters does to the fields is then overwritten.
    if (method.equals("<init>()V")) {
      return true;
    }
    String name = method.substring(0, method.indexOf('('));
    Matcher getter = GETTER.matcher(code);
    if (getter.matches()) {
      return isNamedFor(name, field(getter.group(1)));
    }
    List<String> assigned = new ArrayList<>();
    Matcher assignment = ASSIGNMENT.matcher(code);
    for (int last = 0; assignment.find(); last = slot(assignment)) {
      if (slot(assignment) <= last) {
        return false;
      }
      assigned.add(field(assignment.group(3)));
    }
    if (!BESIDE_ASSIGNMENTS.matcher(assignment.replaceAll("")).matches()) {
      return false;
    }
    if (!name.equals("<init>")) {
      return assigned.size() == 1 && isNamedFor(name, assigned.get(0));
    }
    return assigned.equals(row.fields.stream().map(DataType.Field::javaName).collect(toList()));
  }

  /** The local variable that is loaded. Each type has a short instruction for the first four. */
  private static int slot(Matcher assignment) {
    return assignment.group(1) != null
        ? assignment.group(1).charAt(0)
        : (assignment.group(2).charAt(0) - FIRST_SHORT_LOAD) % 4;
  }

  private String field(String constant) {
    return file.member(constant.charAt(0) << Byte.SIZE | constant.charAt(1));
  }

  private static boolean isNamedFor(String method, String field) {
    return Stream.of("", "get", "is", "set")
        .anyMatch(verb -> method.equalsIgnoreCase(verb + field));
  }
}
