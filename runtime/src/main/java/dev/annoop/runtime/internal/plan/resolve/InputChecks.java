package dev.annoop.runtime.internal.plan.resolve;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.source.InputFormatDecoder;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.Refusal;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Refuses a mapper or an option that does not go with the way in which its input is read. */
final class InputChecks {
  private InputChecks() {}

  static void namedFormat(
      InputFormatDecoder format, InputSpec.Builder input, FileFilter filter, JobDefinition job)
      throws Refusal {
    if (input.plainKey || input.plainValue) {
      throw new Refusal(format + " gives its own types, so the mapper must take those.");
    }
    // The format decodes for itself, so another charset can be meant only for side files.
    boolean sideText =
        job.options().stream()
            .anyMatch(
                option ->
                    option.sideFile != null
                        && option.sideFile.isText()
                        && option.charset.isEmpty());
    if (!TextEncoding.of(input.charset).isUtf8() && (format.decodesLines() || !sideText)) {
      throw Refusal.of(
          "%s decodes its input itself, and would ignore the charset %s.", format, input.charset);
    }
    if (filter.skipsBadFiles && format.makesOwnSplits()) {
      throw Refusal.of(
          "%s makes its own splits, so a bad file cannot be told from the others in its split."
              + " Leave out --skip-bad-files.",
          format);
    }
    if ((input.combined || !filter.patterns.isEmpty()) && format.makesOwnSplits()) {
      throw new Refusal(
          format + " makes its own splits, so its input cannot be combined or filtered.");
    }
  }

  /**
   * @param key the class of the lines' keys, or null if the records are not lines
   */
  static void takesLines(InputSpec.Builder input, @Nullable Class<?> key) throws Refusal {
    if (key == null || input.plainKey || input.plainValue) {
      return;
    }
    for (Class<?> owner = input.mapper; owner != null; owner = owner.getSuperclass()) {
      List<Method> all =
          Arrays.stream(owner.getDeclaredMethods())
              .filter(method -> method.getName().equals("map") && method.getParameterCount() > 2)
              .collect(toList());
      List<Class<?>[]> maps =
          all.stream()
              .filter(method -> !method.isBridge())
              .map(Method::getParameterTypes)
              .collect(toList());
      if (maps.stream()
          .anyMatch(
              takes -> takes[0].isAssignableFrom(key) && takes[1].isAssignableFrom(Text.class))) {
        return;
      }
      // A bridge shows that one of them is an override, and no helper.
      if (!maps.isEmpty() && maps.size() < all.size()) {
        throw Refusal.of(
            "%s takes <%s, %s>, but lines come as <%s, Text>. Take those, or set an input format.",
            input.mapper.getName(),
            maps.get(0)[0].getSimpleName(),
            maps.get(0)[1].getSimpleName(),
            key.getSimpleName());
      }
    }
  }
}
