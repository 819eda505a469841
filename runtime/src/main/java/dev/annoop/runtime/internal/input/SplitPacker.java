package dev.annoop.runtime.internal.input;

import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Capacity;
import dev.annoop.runtime.internal.spi.source.Host;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Packs pieces into few splits of even cost: first on a host, then on a rack, then anywhere. */
final class SplitPacker {

  /** A split of this cost is long enough to repay starting a task, and short enough to retry. */
  private static final long FULL_COST = 256 * Sizes.MB;

  private final List<List<Piece>> splits = new ArrayList<>();
  private final double target;
  private final long maxBytes;

  private SplitPacker(double target, long maxBytes) {
    this.target = target;
    this.maxBytes = maxBytes;
  }

  /**
   * Packs for as many tasks as can run at once.
   *
   * @param maxBytes the user's limit on a split, or {@code Long.MAX_VALUE}
   */
  static List<List<Piece>> pack(List<Piece> pieces, long maxBytes, Capacity capacity)
      throws IOException {
    int slots = capacity.mapSlots();
    long total = totalCost(pieces);
    long bytes = total - pieces.size() * Piece.OPEN_COST;
    long full = maxBytes == Long.MAX_VALUE ? FULL_COST : Math.max(FULL_COST, maxBytes);
    long needed = Math.max(Sizes.divideUp(total, full), Sizes.divideUp(bytes, maxBytes));
    long worthwhile = total / capacity.leastSplitCost();
    // The count is rounded up to whole waves, so that no slot idles during the last one.
    long count = Math.max(needed, Math.min(Sizes.divideUp(needed, slots) * slots, worthwhile));

    SplitPacker packer = new SplitPacker(total / (double) Math.max(1, count), maxBytes);
    packer.packNearest(pieces);
    return packer.splits;
  }

  /** Packs the pieces into about {@code count} splits of even cost, wherever they are stored. */
  static List<List<Piece>> cutEvenly(List<Piece> pieces, int count) {
    SplitPacker packer = new SplitPacker(totalCost(pieces) / (double) count, Long.MAX_VALUE);
    packer.cut(pieces);
    return packer.splits;
  }

  private void packNearest(List<Piece> pieces) {
    List<Piece> anywhere = new ArrayList<>();
    Map<String, List<Piece>> byRack = new LinkedHashMap<>();
    spreadOverHosts(pieces, anywhere)
        .forEach(
            (host, held) ->
                cutOrPassOn(held, byRack.computeIfAbsent(host.rack, rack -> new ArrayList<>())));
    byRack.values().forEach(held -> cutOrPassOn(held, anywhere));
    cut(anywhere);
  }

  /** Gives each piece to the least loaded of the hosts that hold it. */
  private static Map<Host, List<Piece>> spreadOverHosts(List<Piece> pieces, List<Piece> unplaced) {
    Map<Host, List<Piece>> byHost = new LinkedHashMap<>();
    Map<Host, Long> load = new HashMap<>();
    for (Piece piece : pieces) {
      Optional<Host> idlest =
          piece.hosts.stream().min(Comparator.comparing(host -> load.getOrDefault(host, 0L)));
      if (idlest.isPresent()) {
        load.merge(idlest.get(), piece.cost(), Long::sum);
        byHost.computeIfAbsent(idlest.get(), host -> new ArrayList<>()).add(piece);
      } else {
        unplaced.add(piece);
      }
    }
    return byHost;
  }

  private void cutOrPassOn(List<Piece> pieces, List<Piece> wider) {
    if (totalCost(pieces) >= target * 0.625) {
      cut(pieces);
    } else {
      wider.addAll(pieces);
    }
  }

  private void cut(List<Piece> pieces) {
    List<Piece> fitting = new ArrayList<>();
    for (Piece piece : pieces) {
      if (piece.cost() >= target) {
        splits.add(Collections.singletonList(piece));
      } else {
        fitting.add(piece);
      }
    }
    if (fitting.isEmpty()) {
      return;
    }
    long total = totalCost(fitting);
    // A split may be a quarter over the target rather than leave a small one behind.
    int count = (int) Math.max(1, Math.ceil(total / target - 0.25));
    List<Bin> bins =
        Stream.generate(Bin::new).limit(count).collect(Collectors.toCollection(ArrayList::new));
    IntPredicate large = i -> 4 * fitting.get(i).cost() * count > total;
    dealLargestFirst(fitting, IntStream.range(0, fitting.size()).filter(large), bins);
    fillInOrder(
        fitting, IntStream.range(0, fitting.size()).filter(large.negate()).toArray(), bins, total);
    for (Bin bin : bins) {
      if (!bin.indexes.isEmpty()) {
        splits.add(bin.indexes.stream().sorted().map(fitting::get).collect(Collectors.toList()));
      }
    }
  }

  private void dealLargestFirst(List<Piece> pieces, IntStream indexes, List<Bin> bins) {
    PriorityQueue<Bin> emptiest = new PriorityQueue<>(Comparator.comparingLong(bin -> bin.cost));
    emptiest.addAll(bins);
    indexes
        .boxed()
        .sorted(Comparator.comparingLong(i -> -pieces.get(i).length))
        .forEachOrdered(
            i -> {
              Bin bin =
                  emptiest.element().hasRoomFor(pieces.get(i)) ? emptiest.remove() : addTo(bins);
              bin.add(pieces.get(i), i);
              emptiest.add(bin);
            });
  }

  /** Tops up one bin after another, so that neighbouring files stay together. */
  private void fillInOrder(List<Piece> pieces, int[] indexes, List<Bin> bins, long total) {
    bins.sort(Comparator.comparingLong(bin -> -bin.cost));
    long left = total;
    int next = 0;
    for (int b = 0; next < indexes.length; b++) {
      Bin bin = b < bins.size() ? bins.get(b) : addTo(bins);
      double share = left / (double) (bins.size() - b);
      while (next < indexes.length
          && bin.hasRoomFor(pieces.get(indexes[next]))
          && bin.cost + pieces.get(indexes[next]).cost() / 2.0 <= Math.min(share, target * 1.25)) {
        bin.add(pieces.get(indexes[next]), indexes[next]);
        next++;
      }
      left -= bin.cost;
    }
  }

  private Bin addTo(List<Bin> bins) {
    Bin bin = new Bin();
    bins.add(bin);
    return bin;
  }

  /** A split in the making. */
  private final class Bin {
    final List<Integer> indexes = new ArrayList<>();
    long cost;
    long bytes;

    boolean hasRoomFor(Piece piece) {
      return indexes.isEmpty() || piece.length <= maxBytes - bytes;
    }

    void add(Piece piece, int index) {
      indexes.add(index);
      cost += piece.cost();
      bytes += piece.length;
    }
  }

  private static long totalCost(List<Piece> pieces) {
    return pieces.stream().mapToLong(Piece::cost).sum();
  }
}
