package dev.annoop.runtime.internal.checkpoint;

import dev.annoop.runtime.internal.input.list.ListedFile;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Digests of a little of a file, by which it is known under another name. */
final class Fingerprint {
  static final int START_BYTES = 4096;

  /** A hash of the first 4 KB of the decompressed bytes. It finds files that may be the same. */
  final long start;

  /**
   * A digest of all the decompressed bytes if they are few. Otherwise it is of the stored length,
   * and of the first, middle and last stored bytes.
   */
  final String digest;

  /** Whether the digest covers every byte. */
  final boolean isWhole;

  /** The bytes up to and with the first line end. */
  final int firstLine;

  final boolean isOneLine;

  /** Whether the start goes beyond the first line. */
  final boolean hasSecondLine;

  /** The known ones among the {@link #start}s that the file has, or had when it had fewer lines. */
  final long[] knownStarts;

  /** How many of those end within the first line. */
  private final int knownInFirstLine;

  Fingerprint(byte[] bytes, int length, String digest, boolean isWhole, LongPredicate known) {
    this.digest = digest;
    this.isWhole = isWhole;
    LongStream.Builder hits = LongStream.builder();
    int end = Math.min(length, START_BYTES);
    int lineEnd = end;
    int early = 0;
    // This is FNV-1a, which gives the hash of each prefix on the way.
    long hash = 0xCBF29CE484222325L;
    for (int i = 0; i < end; i++) {
      hash = (hash ^ (bytes[i] & 0xFF)) * 0x100000001B3L;
      lineEnd = bytes[i] == '\n' ? Math.min(lineEnd, i + 1) : lineEnd;
      // The file may have ended before a line's end, or after it.
      if ((i == end - 1 || bytes[i] == '\n' || bytes[i + 1] == '\n' || bytes[i + 1] == '\r')
          && known.test(folded(hash))) {
        hits.add(folded(hash));
        early += i < lineEnd ? 1 : 0;
      }
    }
    start = folded(hash);
    firstLine = lineEnd;
    isOneLine = lineEnd == length;
    hasSecondLine = lineEnd < end;
    knownStarts = hits.build().toArray();
    knownInFirstLine = early;
  }

  /** Of a file that has been merged away. The starts that it had with fewer lines are not known. */
  Fingerprint(ListedFile origin, boolean isWhole, LongPredicate known) {
    start = origin.start;
    digest = origin.digest;
    this.isWhole = isWhole;
    firstLine = 0;
    isOneLine = origin.size == 0;
    hasSecondLine = !isOneLine;
    knownStarts = LongStream.of(start).filter(known).toArray();
    knownInFirstLine = 0;
  }

  /** Whether it has this start, or had it when it had fewer lines. */
  boolean startsWith(long known) {
    return start == known || LongStream.of(knownStarts).anyMatch(each -> each == known);
  }

  /** Whether it has or had this start, and that is of more than one line. */
  boolean startsWithLinesOf(long known) {
    return LongStream.of(knownStarts).skip(knownInFirstLine).anyMatch(each -> each == known);
  }

  /** Any reader of JSON holds 52 bits exactly. */
  private static long folded(long hash) {
    return (hash ^ (hash >>> 52)) & ((1L << 52) - 1);
  }
}
