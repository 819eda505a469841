package dev.annoop.runtime.internal.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A record delimiter or separator that holds a backslash. Hadoop takes it as it stands, where the
 * user most likely meant an escape.
 */
final class TypedEscape {
  private final String key;
  private final String typed;
  private final String meant;
  private boolean typedSeen;
  private boolean meantSeen;

  private TypedEscape(String key, String typed, String meant) {
    this.key = key;
    this.typed = typed;
    this.meant = meant;
  }

  /** Returns null unless the text reads as escapes. */
  static @Nullable TypedEscape in(String key, byte[] mark) {
    String typed = new String(mark, UTF_8);
    try {
      return typed.contains("\\") ? new TypedEscape(key, typed, Escapes.read(typed)) : null;
    } catch (Refusal e) {
      return null;
    }
  }

  void reset() {
    typedSeen = false;
    meantSeen = false;
  }

  /** Looks for both texts in a record. {@code endedByTyped} says that the typed one ended it. */
  void observe(byte[] bytes, int start, int length, boolean endedByTyped) {
    if (!typedSeen) {
      String record = new String(bytes, start, length, UTF_8);
      typedSeen = endedByTyped || record.contains(typed);
      meantSeen |= record.contains(meant);
    }
  }

  void check() throws IOException {
    if (meantSeen && !typedSeen) {
      throw Refusal.of(
          "%s is the text %s, backslash and all, which never occurs here. Hadoop reads no escapes:"
              + " pass the character itself, in bash as $'%s'.",
          key, typed, typed);
    }
  }
}
