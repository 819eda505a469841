package dev.annoop.runtime.internal.model;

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
