package dev.annoop.processor.writer;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import dev.annoop.processor.model.Setting;
import java.util.List;

/** Values as Java source. A user's text stays text. */
final class Literals {
  private Literals() {}

  static CodeBlock literal(Object value) {
    if (value instanceof Enum<?> constant) {
      return CodeBlock.of("$T.$L", constant.getDeclaringClass(), constant.name());
    }
    if (value instanceof List<?> several) {
      return several.stream().map(Literals::literal).collect(CodeBlock.joining(", "));
    }
    if (value instanceof TypeName type) {
      return CodeBlock.of("$T.class", type);
    }
    return CodeBlock.of("$L", value instanceof String text ? quote(text) : value);
  }

  /** A call such as {@code .reducers(4)}, with this code between its arguments. */
  static CodeBlock call(Setting setting, String separator) {
    CodeBlock arguments =
        setting.arguments().stream().map(Literals::literal).collect(CodeBlock.joining(separator));
    return CodeBlock.of(".$L($L)", setting.method(), arguments);
  }

  /** JavaPoet's own form breaks a string into lines at each newline. */
  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int escape = "\"\\\t\n\r".indexOf(c);
      if (escape >= 0) {
        quoted.append('\\').append("\"\\tnr".charAt(escape));
      } else {
        quoted.append(c < ' ' ? String.format("\\u%04x", (int) c) : Character.toString(c));
      }
    }
    return quoted.append('"').toString();
  }
}
