package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * The ranges that one pass of the sampler reads: a window at a random place in each stratum of the
 * input. A range's weight is the inverse of its chance of being read, which keeps the sample
 * unbiased.
 */
final class SamplePlan {
  /** The stored bytes that one task should not read past. */
  static final long BUDGET = 256 * Sizes.MB;

  /** A file that must be read whole costs more than a window, so fewer are picked. */
  private static final int WHOLE_FILE_STRATA = 8;

  /** A small file still gives some rows from all along it. */
  private static final int LARGEST_SAMPLE_RATE = 100;

  final List<Piece> ranges = new ArrayList<>();
  final List<Double> weights = new ArrayList<>();
  long bytes;
  boolean hasGaps;

  private final Random random;
  private double passed;
  private double nextPick;

  /** Without {@code mayJump}, every piece that is picked is read from start to end. */
  SamplePlan(List<Piece> pieces, double stratum, double window, boolean mayJump, long seed) {
    random = new Random(seed);
    nextPick = random.nextDouble();
    double wholeBytes = 0;
    double wholeCount = 0;
    for (Piece piece : pieces) {
      if (!mayJump || !piece.splitting.hasWindows()) {
        double chance = wholeChance(piece, stratum, window);
        wholeBytes += chance * piece.length;
        wholeCount += chance;
      }
    }
    double affordableShare =
        wholeBytes <= BUDGET ? 1 : Math.min(1, Math.max(BUDGET / wholeBytes, 1.001 / wholeCount));

    for (Piece piece : pieces) {
      boolean whole = !mayJump || !piece.splitting.hasWindows();
      double chance =
          whole
              ? affordableShare * wholeChance(piece, stratum, window)
              : Math.min(1, Math.max((double) piece.length, window) / stratum);
      double weight = pick(chance) / chance;
      if (weight > 0 && mayJump && piece.splitting.canSplit && whole) {
        addSomeRows(
            piece,
            weight,
            (int) Math.max(1, Math.min(LARGEST_SAMPLE_RATE, chance * stratum / window)));
      } else if (weight > 0) {
        addWindows(
            piece,
            weight,
            stratum,
            whole ? Long.MAX_VALUE : (long) Math.max(window, piece.splitting.leastWindow));
      }
    }
  }

  static double wholeChance(Piece piece, double stratum, double window) {
    return Math.min(1, Math.max(piece.length / (double) WHOLE_FILE_STRATA, window) / stratum);
  }

  /** Picks once in each unit of chance, so that the picks are spread over all of the pieces. */
  private int pick(double chance) {
    if (chance >= 1) {
      return 1;
    }
    passed += chance;
    int picks = 0;
    for (; nextPick < passed; picks++) {
      nextPick = Math.floor(nextPick) + 1 + random.nextDouble();
    }
    return picks;
  }

  private void addSomeRows(Piece piece, double weight, int sampleRate) {
    Piece range = piece.sampled(piece.start, piece.length, new Piece.Sample(false, sampleRate));
    hasGaps |= sampleRate > 1;
    ranges.add(range);
    weights.add(weight * sampleRate);
    bytes += piece.length / sampleRate;
  }

  private void addWindows(Piece piece, double weight, double stratum, long window) {
    long count = Math.max(1, Math.round(piece.length / stratum));
    long width = (piece.length - 1) / count;
    if (window >= width / 2) {
      add(piece, weight);
      return;
    }
    hasGaps = true;
    // The mapper meets the first record first, as in a real task: it may be a header.
    add(piece.sampled(piece.start, 1, new Piece.Sample(false, 1)), weight);
    for (long i = 0; i < count; i++) {
      long offset = 1 + i * width + (long) (random.nextDouble() * (width - window));
      add(
          piece.sampled(piece.start + offset, window, new Piece.Sample(true, 1)),
          weight * width / window);
    }
  }

  private void add(Piece range, double weight) {
    ranges.add(range);
    weights.add(weight);
    bytes += range.length;
  }
}
