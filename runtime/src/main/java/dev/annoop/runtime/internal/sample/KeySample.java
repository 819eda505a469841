package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.spi.Sizes;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapreduce.Job;

/**
 * A bounded, weighted sample of a stream of serialised keys. Each slot stands for a run of
 * consecutive keys and holds one of them, chosen by weight, so that sorted input is sampled evenly.
 */
final class KeySample {
  private static final long MOST_BYTES = 64 * Sizes.MB;
  private static final int SLOT_OVERHEAD = 48;

  /** A key, and how many of the job's records it stands for. */
  static final class Slot {
    byte[] key;
    double weight;

    Slot(byte[] key, double weight) {
      this.key = key;
      this.weight = weight;
    }
  }

  /** Serialises a key; called only for those that are kept. */
  interface Key {
    byte[] bytes() throws IOException;
  }

  private final Random random;
  private final int capacity;
  private List<Slot> slots = new ArrayList<>();
  private double slotWeight;
  private long bytes;
  private long seen;

  /** Keeps at least {@code capacity} keys if there are that many, and memory allows. */
  KeySample(int capacity, long seed) {
    this.capacity = capacity;
    this.random = new Random(seed);
  }

  void add(Key key, double weight) throws IOException {
    seen++;
    place(key, weight);
    while (slots.size() > 1 && (slots.size() > 3L * capacity || bytes > MOST_BYTES)) {
      List<Slot> old = slots;
      // Above the mean, so that slots merge, but not so far that fewer than a third remain.
      slotWeight = Math.max(slotWeight, 1.5 * total(old) / old.size());
      slots = new ArrayList<>();
      bytes = 0;
      for (Slot slot : old) {
        place(() -> slot.key, slot.weight);
      }
      if (slots.size() == old.size()) {
        slotWeight *= 2;
      }
    }
  }

  void addAll(List<Slot> others) throws IOException {
    for (Slot slot : others) {
      add(() -> slot.key, slot.weight);
    }
  }

  private void place(Key key, double weight) throws IOException {
    Slot last = slots.isEmpty() ? null : slots.get(slots.size() - 1);
    if (last == null || last.weight >= slotWeight) {
      Slot slot = new Slot(key.bytes(), weight);
      slots.add(slot);
      bytes += SLOT_OVERHEAD + slot.key.length;
      return;
    }
    last.weight += weight;
    if (random.nextDouble() * last.weight < weight) {
      bytes -= last.key.length;
      last.key = key.bytes();
      bytes += last.key.length;
    }
  }

  List<Slot> slots() {
    return slots;
  }

  long seen() {
    return seen;
  }

  /** The keys in order; of more than the capacity, exactly that many at even steps of weight. */
  List<Slot> sorted(Comparator<byte[]> order) {
    slots.sort((a, b) -> order.compare(a.key, b.key));
    if (slots.size() <= capacity) {
      return slots;
    }
    double step = total(slots) / capacity;
    List<Slot> kept = new ArrayList<>();
    double passed = 0;
    for (Slot slot : slots) {
      passed += slot.weight;
      while (kept.size() < capacity && (kept.size() + 0.5) * step <= passed) {
        kept.add(new Slot(slot.key, step));
      }
    }
    return kept;
  }

  /** Sorts the keys in the job's order, and groups those that would share a call to reduce. */
  List<List<Slot>> groups(Job job) {
    List<Slot> sorted = sorted(ofBytes(job.getSortComparator()));
    Comparator<byte[]> grouping = ofBytes(job.getGroupingComparator());
    List<List<Slot>> groups = new ArrayList<>();
    int start = 0;
    for (int i = 1; i <= sorted.size(); i++) {
      if (i == sorted.size() || grouping.compare(sorted.get(i - 1).key, sorted.get(i).key) != 0) {
        groups.add(sorted.subList(start, i));
        start = i;
      }
    }
    return groups;
  }

  /** The shuffle compares bytes, and a comparator's other form need not agree. */
  private static Comparator<byte[]> ofBytes(RawComparator<?> comparator) {
    return (a, b) -> comparator.compare(a, 0, a.length, b, 0, b.length);
  }

  static double total(List<Slot> slots) {
    double total = 0;
    for (Slot slot : slots) {
      total += slot.weight;
    }
    return total;
  }

  /** Writes the slots, and closes the stream. */
  static void write(List<Slot> slots, OutputStream file) throws IOException {
    try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(file))) {
      out.writeInt(slots.size());
      for (Slot slot : slots) {
        out.writeInt(slot.key.length);
        out.write(slot.key);
        out.writeDouble(slot.weight);
      }
    }
  }

  /** Reads what {@link #write} has written, and closes the stream. */
  static List<Slot> read(InputStream file) throws IOException {
    try (DataInputStream in = new DataInputStream(new BufferedInputStream(file))) {
      List<Slot> slots = new ArrayList<>();
      for (int count = in.readInt(); count > 0; count--) {
        byte[] key = new byte[in.readInt()];
        in.readFully(key);
        slots.add(new Slot(key, in.readDouble()));
      }
      return slots;
    }
  }
}
