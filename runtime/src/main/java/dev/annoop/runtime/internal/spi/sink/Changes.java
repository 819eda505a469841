package dev.annoop.runtime.internal.spi.sink;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a run has changed for the readers of its output. */
public final class Changes {
  /** For an output that does not keep its rows in files. */
  public static final Changes UNKNOWN = new Changes(0, 0);

  /** How many files it has added. */
  public final int files;

  public final long bytes;

  /** The size of the largest, or 0 if only their sum is known. */
  public final long largest;

  /** The relative paths of the files that it has replaced. */
  public final List<String> replaced;

  /** What has become of a merge's rows. It is empty for any other run. */
  public final Map<Merged, Long> merged = new EnumMap<>(Merged.class);

  /** A row that is ignored has lost to another, or would delete a key that is not there. */
  public enum Merged {
    ADDED,
    CHANGED,
    DELETED,
    IGNORED;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Changes(int files, long bytes) {
    this(files, bytes, 0, Collections.emptyList());
  }

  public Changes(int files, long bytes, long largest, List<String> replaced) {
    this.files = files;
    this.bytes = bytes;
    this.largest = largest;
    this.replaced = replaced;
  }
}
