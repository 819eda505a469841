package dev.annoop.runtime.fields;

import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Workspace;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/** The option of a {@code @Param} field. */
final class ParamOption<T> extends Option<T> {
  private final Class<?> type;

  ParamOption(String name, Class<T> type) {
    super(name);
    this.type = java.lang.invoke.MethodType.methodType(type).wrap().returnType();
  }

  @Override
  public String label() {
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants())
          .map(ParamOption::spelling)
          .collect(joining("|"));
    }
    if (type == Boolean.class) {
      return "";
    }
    if (Number.class.isAssignableFrom(type)) {
      return type == Double.class || type == Float.class ? "NUMBER" : "N";
    }
    return type == Pattern.class ? "REGEX" : type == Character.class ? "CHAR" : "TEXT";
  }

  @Override
  void send(@Nullable String typed, Job job, Workspace workspace, List<Path> sideFiles)
      throws Refusal {
    if (typed == null) {
      return;
    }
    try {
      parse(typed);
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          "Invalid value '" + typed + "' for " + flag() + ": expected " + expected(e) + ".", e);
    }
    ConfText.set(job.getConfiguration(), Keys.OPTION_PREFIX + name(), typed);
  }

  @Override
  @Nullable T receive(Configuration conf) {
    String text = ConfText.get(conf, Keys.OPTION_PREFIX + name());
    return text == null ? null : Classes.<T>erased(parse(text));
  }

  private Object parse(String text) {
    if (type == String.class) {
      return text;
    } else if (type == Pattern.class) {
      return Pattern.compile(text);
    } else if (type == Character.class && text.length() == 1) {
      return text.charAt(0);
    } else if (type == Boolean.class && text.matches("(?i)true|false")) {
      return Boolean.valueOf(text);
    } else if (type == Byte.class) {
      return Byte.valueOf(text);
    } else if (type == Short.class) {
      return Short.valueOf(text);
    } else if (type == Integer.class) {
      return Integer.valueOf(text);
    } else if (type == Long.class) {
      return Long.valueOf(text);
    } else if (type == Float.class && Float.isFinite(new BigDecimal(text).floatValue())) {
      return Float.valueOf(text);
    } else if (type == Double.class && Double.isFinite(new BigDecimal(text).doubleValue())) {
      return Double.valueOf(text);
    } else if (type.isEnum()) {
      return constant(text);
    }
    throw new IllegalArgumentException(text);
  }

  private Object constant(String text) {
    Object[] constants = type.getEnumConstants();
    String spelled = spelling(text);
    return Stream.concat(
            Arrays.stream(constants).filter(constant -> ((Enum<?>) constant).name().equals(text)),
            Arrays.stream(constants).filter(constant -> spelling(constant).equals(spelled)))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(text));
  }

  private static String spelling(Object constant) {
    String name = constant instanceof Enum ? ((Enum<?>) constant).name() : constant.toString();
    return name.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private String expected(IllegalArgumentException problem) {
    if (problem instanceof PatternSyntaxException) {
      return "a regular expression (" + ((PatternSyntaxException) problem).getDescription() + ")";
    }
    switch (label()) {
      case "":
        return "true or false";
      case "CHAR":
        return "one character";
      case "NUMBER":
        return "a number such as 0.5";
      case "N":
        return "a whole number in the range of " + type.getSimpleName();
      default:
        return "one of " + label().replace("|", ", ");
    }
  }
}
