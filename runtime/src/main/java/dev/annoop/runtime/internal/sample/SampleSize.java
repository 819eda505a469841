package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.settings.ShuffleSpec;

/** How large and how finely spread a job's sample is. The client and the tasks compute the same. */
final class SampleSize {
  /** With this many keys for each part, a part's size has a standard error of 1.4%. */
  private static final int KEYS_PER_PART = 5000;

  private static final int MOST_AUTOMATIC = 500_000;

  /** In sorted input a split point is off by up to one stratum. */
  private static final int STRATA_PER_PART = 128;

  /** The first guess of how much input yields one key. */
  private static final int BYTES_PER_KEY = 100;

  final int keys;
  final int parts;
  final long inputBytes;
  final double stratum;
  final double firstWindow;

  SampleSize(ShuffleSpec shuffle, int parts, long inputBytes) {
    this.parts = parts;
    this.inputBytes = inputBytes;
    keys =
        shuffle.samples != null
            ? shuffle.samples
            : (int) Math.min(MOST_AUTOMATIC, (long) KEYS_PER_PART * parts);
    double strata =
        Math.max(
            64, Math.min(Math.min(keys, 50_000), STRATA_PER_PART * (double) Math.max(4, parts)));
    stratum = Math.max(1, inputBytes / strata);
    firstWindow = Math.max(1024, keys * (double) BYTES_PER_KEY / strata);
  }
}
