package dev.annoop.runtime.internal.sample;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.sample.KeySample.Slot;
import dev.annoop.runtime.internal.spi.Escapes;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/**
 * Where each part after the first begins. A point's weight is the share of its key's records that
 * stay in earlier parts: 0 unless the key is spread.
 */
public final class SplitPoints {
  /** A key is worth spreading from this share of a part. */
  private static final double FREQUENT = 0.02;

  private final List<Slot> points = new ArrayList<>();
  private final SerDe keys;
  private final int sampled;
  private @Nullable HotKey hotKey;

  private SplitPoints(SerDe keys, int sampled) {
    this.keys = keys;
    this.sampled = sampled;
  }

  static SplitPoints choose(KeySample sample, Job job, int parts, boolean spread)
      throws IOException {
    List<List<Slot>> groups = sample.groups(job);
    List<Slot> sorted = groups.stream().flatMap(List::stream).collect(toList());
    SplitPoints chosen =
        new SplitPoints(
            new SerDe(job.getConfiguration(), job.getMapOutputKeyClass()), sorted.size());
    if (spread) {
      chosen.cutAtQuantiles(groups, KeySample.total(sorted), parts);
    } else {
      chosen.cutBetweenGroups(groups, KeySample.total(sorted), parts);
    }
    return chosen;
  }

  private void cutAtQuantiles(List<List<Slot>> groups, double total, int parts) {
    double part = total / parts;
    double before = 0;
    for (List<Slot> group : groups) {
      double weight = KeySample.total(group);
      boolean frequent = group.size() > 1 && weight >= FREQUENT * part;
      while (points.size() + 1 < parts && (points.size() + 1 + 1e-9) * part < before + weight) {
        double share = ((points.size() + 1) * part - before) / weight;
        points.add(new Slot(group.get(0).key, frequent && share > 1e-6 ? share : 0));
      }
      before += weight;
    }
  }

  private void cutBetweenGroups(List<List<Slot>> groups, double total, int parts)
      throws IOException {
    double left = total;
    double filled = 0;
    double heaviest = 1.1 * total / parts;
    for (int i = 0; i < groups.size(); i++) {
      List<Slot> group = groups.get(i);
      double weight = KeySample.total(group);
      int partsLeft = parts - points.size();
      if (i > 0
          && partsLeft > 1
          && (filled + weight / 2 > left / partsLeft || groups.size() - i < partsLeft)) {
        points.add(new Slot(group.get(0).key, 0));
        left -= filled;
        filled = 0;
      }
      filled += weight;
      if (weight > heaviest && group.size() > 1) {
        heaviest = weight;
        hotKey = new HotKey(keys.fromBytes(group.get(0).key), weight / total);
      }
    }
  }

  /** How many keys the points were chosen from. */
  public int sampled() {
    return sampled;
  }

  /** The key that makes a part too large, if one does. */
  public @Nullable HotKey hotKey() {
    return hotKey;
  }

  /** One line for each point. */
  public List<String> describe() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Slot point : points) {
      String share =
          point.weight == 0
              ? ""
              : String.format(Locale.ROOT, ", after %.0f%% of its records", 100 * point.weight);
      lines.add(
          "part "
              + (lines.size() + 1)
              + " starts at "
              + Escapes.show(keys.fromBytes(point.key))
              + share);
    }
    return lines;
  }

  public void save(File file) throws IOException {
    KeySample.write(points, new FileOutputStream(file));
  }
}
