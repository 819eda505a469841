package dev.annoop.runtime.internal.settings;

import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** A job's own option: a parameter, or a side file. */
public final class OptionSpec {
  public final String name;

  /** The type of its value, never primitive. A side file's is its path as a {@code String}. */
  public final Class<?> type;

  /** Null for a parameter. */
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

  /** The settings while they are declared. */
  public static final class Builder {
    public @Nullable SideKind sideFile;
    public @Nullable RowSpec rows;
    public String key = "";
    public String charset = "";
    public String defaultPath = "";
    public boolean required;
    public String description = "";
  }

  public OptionSpec(String name, Class<?> type, Builder given) {
    this.name = name;
    this.type = MethodType.methodType(type).wrap().returnType();
    sideFile = given.sideFile;
    rows = given.rows;
    key = given.key;
    charset = given.charset;
    defaultPath = given.defaultPath;
    required = given.required;
    description = given.description;
  }

  /** The option as it is typed, such as {@code --min-length}. */
  public String flag() {
    return "--" + name;
  }

  /** The forms in which a field can get a side file. */
  public enum SideKind {
    PATH,
    FILE,
    ARCHIVE_PATH,
    ARCHIVE_FILE,
    BYTES,
    STRING,
    LIST,
    SET,
    MAP,
    PROPERTIES,
    ROWS;

    public boolean isArchive() {
      return this == ARCHIVE_PATH || this == ARCHIVE_FILE;
    }

    /** Whether the field gets the content, and not its place. */
    public boolean isLoaded() {
      return this != PATH && this != FILE && !isArchive();
    }

    public boolean isText() {
      return isLoaded() && this != BYTES;
    }
  }
}
