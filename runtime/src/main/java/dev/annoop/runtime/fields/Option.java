package dev.annoop.runtime.fields;

import dev.annoop.runtime.internal.settings.OptionSpec;

/**
 * A job's own command-line option, whose value fills fields in tasks.
 *
 * @param <T> the type of those fields
 */
public final class Option<T> {
  private final String name;
  private final Class<?> type;
  private final OptionSpec.Builder spec = new OptionSpec.Builder();

  private Option(String name, Class<?> type) {
    this.name = name;
    this.type = type;
  }

  /** A parameter, of one of the types that {@link dev.annoop.Param} lists. */
  public static <T> Option<T> param(String name, Class<T> type) {
    return new Option<>(name, type);
  }

  /** A side file. */
  public static <T> Option<T> cacheFile(String name, SideFile<T> type) {
    return cacheFile(name, type, "");
  }

  /** A side file, with the path to use when the option is absent. */
  public static <T> Option<T> cacheFile(String name, SideFile<T> type, String defaultPath) {
    Option<T> option = new Option<>(name, String.class);
    option.spec.sideFile = type.kind;
    option.spec.rows = type.rows;
    option.spec.key = type.key;
    option.spec.defaultPath = defaultPath;
    return option;
  }

  /** Makes the job refuse to start without a value. */
  public Option<T> required() {
    spec.required = true;
    return this;
  }

  /** Sets the charset of a side file that does not have the job's. */
  public Option<T> charset(String name) {
    spec.charset = name;
    return this;
  }

  /** Sets the text for {@code --help}. */
  public Option<T> describedAs(String text) {
    spec.description = text;
    return this;
  }

  /**
   * Internal.
   *
   * @hidden
   */
  public OptionSpec spec() {
    return new OptionSpec(name, type, spec);
  }
}
