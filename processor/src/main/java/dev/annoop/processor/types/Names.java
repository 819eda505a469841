package dev.annoop.processor.types;

import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.WildcardTypeName;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.TypeElement;

/** Names on the command line and in generated code. */
public final class Names {
  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})|_+");

  private Names() {}

  /** {@code maxURLLength} becomes {@code max-url-length}. */
  public static String kebab(String name) {
    return WORD_BREAK
        .splitAsStream(name)
        .filter(word -> !word.isEmpty())
        .collect(joining("-"))
        .toLowerCase(Locale.ROOT);
  }

  /** Such as {@code Map<?, ?>}. */
  public static TypeName withWildcards(TypeElement type) {
    TypeName[] wildcards =
        type.getTypeParameters().stream()
            .map(unused -> WildcardTypeName.subtypeOf(Object.class))
            .toArray(TypeName[]::new);
    ClassName name = ClassName.get(type);
    return wildcards.length == 0 ? name : ParameterizedTypeName.get(name, wildcards);
  }

  /** {@code page-views} becomes {@code pageViews}. */
  public static String camel(String kebab) {
    return Pattern.compile("-(.)")
        .matcher(kebab)
        .replaceAll(dash -> Matcher.quoteReplacement(capitalized(dash.group(1))));
  }

  public static String capitalized(String name) {
    int second = name.offsetByCodePoints(0, 1);
    return name.substring(0, second).toUpperCase(Locale.ROOT) + name.substring(second);
  }

  public static String withoutSuffix(String name, String suffix) {
    return name.endsWith(suffix) && !name.equals(suffix)
        ? name.substring(0, name.length() - suffix.length())
        : name;
  }
}
