package dev.annoop.runtime.internal.aggregate;

/**
 * Says when keys are not worth remembering. After a full table in which few have repeated, the next
 * {@link #FACTOR} times as many go on to the shuffle almost at once.
 */
final class Bypass {
  private static final int FACTOR = 32;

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

  /** Is told when a full table with so many keys is emptied. */
  void judge(int distinct) {
    left = distinct < 0.9 * lookups ? 0 : FACTOR * lookups;
    lookups = 0;
  }
}
