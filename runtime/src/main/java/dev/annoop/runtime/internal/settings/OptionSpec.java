package dev.annoop.runtime.internal.settings;

import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** A job's own option: a parameter, or a side file. */
public final class OptionSpec {
  public final String name;

  /** The type of its value, never primitive. A side file's is its path as a {@code String}. */
  public final Class<?> type;

  public @Nullable SideKind sideFile;

  /** Set for a side file of rows. */
  public @Nullable RowSpec rows;

  /** For a map of rows, the field that is its key. */
  public String key = "";

  /** A side file's own, or "" for the job's. */
  public String charset = "";

  public String defaultPath = "";
  public boolean required;
  public String description = "";

  public OptionSpec(String name, Class<?> type) {
    this.name = name;
    this.type = MethodType.methodType(type).wrap().returnType();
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
