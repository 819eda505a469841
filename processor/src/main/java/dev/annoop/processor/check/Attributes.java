package dev.annoop.processor.check;

import dev.annoop.internal.Glob;
import dev.annoop.internal.OutputRules;
import dev.annoop.internal.SizeSyntax;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Use;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Reads the attributes of one annotation, and reports each value that is not valid. */
public record Attributes(Scope scope, Use use) {
  public List<String> globs(String attribute) {
    for (String glob : use.strings(attribute)) {
      try {
        Glob.filter(glob);
      } catch (Glob.Malformed e) {
        scope.report(Problem.BAD_GLOB, use.place(attribute), String.valueOf(e.getMessage()));
      }
    }
    return use.strings(attribute);
  }

  public Optional<String> regex() {
    try {
      use.text("regex").ifPresent(Pattern::compile);
    } catch (PatternSyntaxException e) {
      scope.report(Problem.BAD_REGEX, use.place("regex"), e.getPattern(), e.getDescription());
    }
    return use.text("regex");
  }

  public Optional<String> charset() {
    Optional<String> charset = use.string("charset");
    try {
      charset.filter(name -> !name.equalsIgnoreCase("raw")).ifPresent(Charset::forName);
    } catch (IllegalArgumentException e) {
      scope.report(Problem.BAD_CHARSET, use.place("charset"), charset.orElseThrow());
    }
    return charset;
  }

  /** A delimiter or a line end, which a message calls {@code what}. */
  public Optional<String> delimiter(String attribute, String what) {
    Optional<String> delimiter = use.string(attribute);
    delimiter
        .flatMap(text -> OutputRules.delimiterFault(text, use.flag("quote").orElse(true)))
        .ifPresent(
            fault -> scope.report(Problem.BAD_DELIMITER, use.place(attribute), what + " " + fault));
    return delimiter;
  }

  public Optional<String> size(String attribute, String most) {
    Optional<String> size = use.string(attribute);
    boolean valid;
    try {
      valid = SizeSyntax.parse(size.orElse(most)) <= SizeSyntax.parse(most);
    } catch (IllegalArgumentException e) {
      valid = false;
    }
    if (!valid) {
      scope.report(Problem.BAD_SIZE, use.place(attribute), size.orElseThrow(), most);
    }
    return size;
  }

  public Optional<Integer> count(String attribute, int least, int most) {
    Optional<Integer> count = use.count(attribute);
    if (count.isPresent() && (count.get() < least || count.get() > most)) {
      String range = String.format(Locale.ROOT, "%d to %,d", least, most);
      scope.report(Problem.BAD_COUNT, use.place(attribute), attribute, count.get(), range);
    }
    return count;
  }
}
