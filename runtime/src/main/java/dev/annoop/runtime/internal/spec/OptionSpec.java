package dev.annoop.runtime.internal.spec;

import org.jspecify.annotations.Nullable;

/** A job's own option: a parameter, or a side file. */
public final class OptionSpec {
  public final String name;

  /** The type of its value, never primitive. A side file's is its path as a {@code String}. */
  public final Class<?> type;

  public final @Nullable SideKind sideFile;

  /** Set for a side file of rows. */
  public final @Nullable RowSpec rows;

  /** For a map of rows, the field that is its key. */
  public final String key;

  /** A side file's own, or "" for the job's. */
  public final String charset;

  public final String defaultPath;
  public final boolean required;
  public final String description;

  public OptionSpec(
      String name,
      Class<?> type,
      @Nullable SideKind sideFile,
      @Nullable RowSpec rows,
      String key,
      String charset,
      String defaultPath,
      boolean required,
      String description) {
    this.name = name;
    this.type = java.lang.invoke.MethodType.methodType(type).wrap().returnType();
    this.sideFile = sideFile;
    this.rows = rows;
    this.key = key;
    this.charset = charset;
    this.defaultPath = defaultPath;
    this.required = required;
    this.description = description;
  }

  /** The option as it is typed, such as {@code --min-length}. */
  public String flag() {
    return "--" + name;
  }
}
