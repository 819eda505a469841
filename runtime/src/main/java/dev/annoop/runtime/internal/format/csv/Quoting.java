package dev.annoop.runtime.internal.format.csv;

import dev.annoop.runtime.internal.format.text.RowBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.hadoop.io.WritableComparator;

/** Finds the fields that a reader would split wrongly, and quotes them as in RFC 4180. */
public final class Quoting {
  private static final byte QUOTE = '"';

  private static final long ONES = 0x0101010101010101L;

  private final byte[] delimiter;
  private final byte[] lineEnd;

  /** The bytes at which trouble can start. */
  private final boolean[] suspect = new boolean[256];

  // Each mark's first byte, eight times over.
  private final long delimiters;
  private final long lineEnds;
  private ByteBuffer words = ByteBuffer.allocate(0);

  public Quoting(byte[] delimiter, byte[] lineEnd) {
    this.delimiters = (delimiter[0] & 0xFF) * ONES;
    this.lineEnds = (lineEnd[0] & 0xFF) * ONES;
    this.delimiter = delimiter;
    this.lineEnd = lineEnd;
    for (byte b : new byte[] {QUOTE, '\r', '\n', delimiter[0], lineEnd[0]}) {
      suspect[b & 0xFF] = true;
    }
  }

  /** Whether the field needs quotes, given the delimiter or line end that will follow it. */
  public boolean isNeeded(byte[] bytes, int from, int to, byte[] following) {
    for (int i = skipHarmless(bytes, from, to); i < to; i++) {
      byte b = bytes[i];
      if (suspect[b & 0xFF]
          && (b == QUOTE
              || b == '\r'
              || b == '\n'
              || startsAt(delimiter, bytes, i, to, following)
              || startsAt(lineEnd, bytes, i, to, following))) {
        return true;
      }
    }
    return false;
  }

  /** Passes over eight bytes at a time while none of them can be suspect. */
  private int skipHarmless(byte[] bytes, int from, int to) {
    if (words.array() != bytes) {
      words = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
    int i = from;
    for (; i + Long.BYTES <= to; i += Long.BYTES) {
      long word = words.getLong(i);
      long found =
          below(word, '\r' + 1)
              | below(word ^ QUOTE * ONES, 1)
              | below(word ^ delimiters, 1)
              | below(word ^ lineEnds, 1);
      if ((found & ONES << 7) != 0) {
        break;
      }
    }
    return i;
  }

  /** Sets some byte's top bit if, and only if, a byte of the word is below the limit. */
  private static long below(long word, int limit) {
    return (word - limit * ONES) & ~word;
  }

  /**
   * Whether the field would turn the mark before it into the other mark. That can happen only where
   * one begins with the other, as with {@code |} and {@code ||}.
   */
  boolean extendsMark(byte[] before, byte[] bytes, int from, int to, byte[] following) {
    byte[] other = before == delimiter ? lineEnd : delimiter;
    return other.length > before.length
        && other[0] == before[0]
        && WritableComparator.compareBytes(other, 0, before.length, before, 0, before.length) == 0
        && startsAt(
            Arrays.copyOfRange(other, before.length, other.length), bytes, from, to, following);
  }

  /** A mark that is longer than the known bytes counts as a match. */
  private static boolean startsAt(byte[] mark, byte[] bytes, int at, int to, byte[] following) {
    int known = Math.min(mark.length, to - at + following.length);
    for (int i = 0; i < known; i++) {
      if (mark[i] != (at + i < to ? bytes[at + i] : following[at + i - to])) {
        return false;
      }
    }
    return true;
  }

  /** Quotes, in place, the field that runs from {@code from} to the buffer's end. */
  public static void quote(RowBuffer row, int from) {
    int added = 2;
    for (int i = from; i < row.length; i++) {
      added += row.array[i] == QUOTE ? 1 : 0;
    }
    row.reserve(added);
    byte[] bytes = row.array;
    int target = row.length + added;
    bytes[--target] = QUOTE;
    for (int i = row.length - 1; i >= from; i--) {
      byte b = bytes[i];
      bytes[--target] = b;
      if (b == QUOTE) {
        bytes[--target] = QUOTE;
      }
    }
    bytes[from] = QUOTE;
    row.length += added;
  }
}
