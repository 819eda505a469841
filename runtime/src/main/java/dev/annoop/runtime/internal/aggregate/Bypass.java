package dev.annoop.runtime.internal.aggregate;

/**
 * Says when keys are not worth remembering. After a full table in which few have repeated, the next
 * {@link #FACTOR} times as many go on to the shuffle almost at once.
 */
final class Bypass {
  private static final int FACTOR = 32;

  /** The share of keys that must be new for the table to count as no use. */
  private static final double MOSTLY_DISTINCT = 0.9;

  private long lookups;
  private long left;

  boolean isOn() {
    return left > 0;
  }

  void count(int keys) {
    if (left > 0) {
      left -= keys;
    } else {
      lookups += keys;
    }
  }

  /** Judges a full table with so many keys, which is about to be emptied. */
  void tableWasFull(int distinct) {
    left = distinct < MOSTLY_DISTINCT * lookups ? 0 : FACTOR * lookups;
    lookups = 0;
  }
}
