package dev.annoop.runtime.internal.checkpoint;

import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.ReadLog;
import org.jspecify.annotations.Nullable;

/** What is known of one file. With no earlier entry, it is new. */
final class Verdict {
  final @Nullable Fingerprint print;
  ReadLog.@Nullable Entry earlier;

  /** Why it may or may not be the earlier file. Null if it is that file. */
  @Nullable String doubt;

  /** Null where leaving out this one file settles the doubt. Otherwise it says what does. */
  @Nullable String remedy;

  Verdict(@Nullable Fingerprint print) {
    this.print = print;
  }

  boolean wasRead() {
    return earlier != null && doubt == null;
  }

  /** Whether the earlier file had the path of this one. */
  boolean isAt(ListedFile file) {
    return earlier != null && earlier.path.equals(file.identity);
  }
}
