package dev.annoop.runtime.internal.request;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.spi.Ages;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** How the values of a job's own options are typed and shown, where picocli's way will not do. */
public final class Values {
  private static final Map<Class<?>, String> LABELS = new HashMap<>();

  static {
    Stream.of(Double.class, Float.class, BigDecimal.class)
        .forEach(type -> LABELS.put(type, "NUMBER"));
    LABELS.put(Boolean.class, "true|false");
    LABELS.put(Character.class, "CHAR");
    LABELS.put(Pattern.class, "REGEX");
    LABELS.put(LocalTime.class, "hh:mm:ss");
    LABELS.put(LocalDate.class, "YYYY-MM-DD");
    LABELS.put(LocalDateTime.class, "YYYY-MM-DDThh:mm:ss");
    LABELS.put(Instant.class, "YYYY-MM-DDThh:mm:ssZ");
  }

  private Values() {}

  /** Null leaves the type to picocli. */
  public static CommandLine.@Nullable ITypeConverter<?> converter(Class<?> type) {
    if (type == Double.class || type == Float.class) {
      // picocli would take "1d", "NaN", and 1e99 as an infinite float.
      return text -> {
        BigDecimal exact = new BigDecimal(text);
        Number number =
            type == Float.class ? (Number) exact.floatValue() : (Number) exact.doubleValue();
        if (Double.isInfinite(number.doubleValue())) {
          throw new TypeConversionException("'" + text + "' is too large");
        }
        return number;
      };
    }
    return !type.isEnum()
        ? null
        : text ->
            Stream.concat(
                    Arrays.stream(type.getEnumConstants())
                        .filter(constant -> ((Enum<?>) constant).name().equals(text)),
                    Arrays.stream(type.getEnumConstants())
                        .filter(constant -> show(constant).equals(spelling(text))))
                .findFirst()
                .orElseThrow(
                    () ->
                        new TypeConversionException("'" + text + "' is not one of " + label(type)));
  }

  static Duration age(String text) {
    try {
      return Ages.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  static NewFiles.OnChanged onChanged(String text) throws Exception {
    return (NewFiles.OnChanged) requireNonNull(converter(NewFiles.OnChanged.class)).convert(text);
  }

  static Object overwrite(String text) {
    switch (text) {
      case "partitions":
        return OutputMode.PARTITIONS;
      case "all":
        return OutputMode.ALL;
      case "true":
      case "false":
        return Boolean.valueOf(text);
      default:
        throw new TypeConversionException("'" + text + "' is neither partitions nor all");
    }
  }

  /** What stands for the value in {@code --help}. */
  public static String label(Class<?> type) {
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants()).map(Values::show).collect(joining("|"));
    }
    return LABELS.getOrDefault(type, Number.class.isAssignableFrom(type) ? "N" : "TEXT");
  }

  /** The value that a parameter's field has before any option fills it; "" if it has none. */
  public static String initial(JobDefinition.Injection<OptionSpec> spec) {
    try {
      for (Class<?> owner = spec.owner; owner != null; owner = owner.getSuperclass()) {
        for (Field field : owner.getDeclaredFields()) {
          if (bare(field.getName()).equals(bare(spec.source.name))) {
            field.setAccessible(true);
            Object value = field.get(Classes.create(spec.owner));
            return value == null ? "" : show(value);
          }
        }
      }
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
      // The class may be one that only a task can create.
    }
    return "";
  }

  private static String show(Object value) {
    if (value instanceof Enum) {
      return spelling(((Enum<?>) value).name());
    }
    return value instanceof Number || value instanceof Boolean || value instanceof Temporal
        ? value.toString()
        : Escapes.show(value);
  }

  private static String spelling(String constant) {
    return constant.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String bare(String name) {
    return spelling(name).replace("-", "");
  }
}
