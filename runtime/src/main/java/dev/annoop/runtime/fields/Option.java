package dev.annoop.runtime.fields;

import dev.annoop.runtime.internal.spec.OptionSpec;
import org.jspecify.annotations.Nullable;

/**
 * A job's own command-line option, whose value fills fields in tasks.
 *
 * @param <T> the type of those fields
 */
public final class Option<T> {
  private final String name;
  private final Class<?> type;
  private final @Nullable SideFile<T> sideFile;
  private final String defaultPath;
  private String description = "";
  private String charset = "";
  private boolean required;

  private Option(String name, Class<?> type, @Nullable SideFile<T> sideFile, String defaultPath) {
    this.name = name;
    this.type = type;
    this.sideFile = sideFile;
    this.defaultPath = defaultPath;
  }

  /** A parameter, of one of the types that {@link dev.annoop.Param} lists. */
  public static <T> Option<T> param(String name, Class<T> type) {
    return new Option<>(name, type, null, "");
  }

  /** A side file. */
  public static <T> Option<T> cacheFile(String name, SideFile<T> type) {
    return cacheFile(name, type, "");
  }

  /** A side file, with the path to use when the option is absent. */
  public static <T> Option<T> cacheFile(String name, SideFile<T> type, String defaultPath) {
    return new Option<>(name, String.class, type, defaultPath);
  }

  /** Makes the job refuse to start without a value. */
  public Option<T> required() {
    required = true;
    return this;
  }

  /** Sets the charset of a side file that does not have the job's. */
  public Option<T> charset(String name) {
    charset = name;
    return this;
  }

  /** Sets the text for {@code --help}. */
  public Option<T> describedAs(String text) {
    description = text;
    return this;
  }

  /**
   * Internal.
   *
   * @hidden
   */
  public OptionSpec spec() {
    return sideFile == null
        ? new OptionSpec(name, type, null, null, "", "", defaultPath, required, description)
        : new OptionSpec(
            name,
            type,
            sideFile.kind,
            sideFile.rows,
            sideFile.key,
            charset,
            defaultPath,
            required,
            description);
  }
}
