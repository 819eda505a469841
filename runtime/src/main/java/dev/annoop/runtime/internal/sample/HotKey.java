package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.spi.Escapes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;

/** A key that has far more of a job's map output than others do. */
public final class HotKey {
  private static final int FEWEST_RECORDS = 1000;
  private static final double LEAST_SHARE = 0.025;

  /** By how many of the sample's standard errors a hot key must pass an even share. */
  private static final double LEAST_ERRORS = 5;

  private static final int MOST_NAMED = 5;
  private static final int MOST_KEYS = 3200;

  public final String key;

  /** The key's share of the map output, from 0 to 1. */
  public final double share;

  HotKey(Object key, double share) {
    this.key = Escapes.shortText(key);
    this.share = share;
  }

  /**
   * Finds the hot keys in what the map tasks have sampled so far, the hottest first. Keys that
   * share a call to reduce count as one.
   */
  public static List<HotKey> of(Job job, JobRuntime runtime) {
    // Such a sort spreads a frequent key over its parts.
    if (runtime.plan.spec.shuffle.totalOrder && runtime.plan.spec.shuffle.isPlainSort()) {
      return Collections.emptyList();
    }
    try {
      KeySample all = new KeySample(MOST_KEYS, 1);
      Set<String> tasks = new HashSet<>();
      for (Map.Entry<String, byte[]> note :
          runtime.notes(Destination.KEYS_NOTE, job.getConfiguration()).descendingMap().entrySet()) {
        // The name ends in an attempt's id, and only one attempt of each task counts.
        if (tasks.add(note.getKey().replaceFirst("_\\d+$", ""))) {
          read(ByteBuffer.wrap(note.getValue()), all);
        }
      }
      double total = KeySample.total(all.slots());
      if (job.getMapOutputKeyClass() != NullWritable.class) {
        // These stand for keys that were too long to keep.
        all.slots().removeIf(slot -> slot.key.length == 0);
      }
      return total < FEWEST_RECORDS ? Collections.emptyList() : among(all, total, job);
    } catch (IOException | RuntimeException | LinkageError e) {
      // The user's comparator may work only in a task.
      return Collections.emptyList();
    }
  }

  private static void read(ByteBuffer note, KeySample sample) throws IOException {
    int weight = note.getInt();
    while (note.hasRemaining()) {
      byte[] key = new byte[note.getInt()];
      note.get(key);
      sample.add(() -> key, weight);
    }
  }

  private static List<HotKey> among(KeySample sample, double total, Job job) throws IOException {
    List<List<KeySample.Slot>> groups = sample.groups(job);
    double even = 1.0 / Math.max(groups.size(), job.getNumReduceTasks());
    double squares = sample.slots().stream().mapToDouble(slot -> slot.weight * slot.weight).sum();
    double error = Math.sqrt(even * (1 - even) * squares) / total;
    double least = total * Math.max(LEAST_SHARE, Math.max(1.5 * even, even + LEAST_ERRORS * error));
    groups.removeIf(group -> KeySample.total(group) < least);
    groups.sort(Comparator.comparingDouble(group -> -KeySample.total(group)));
    List<HotKey> hot = new ArrayList<>();
    for (List<KeySample.Slot> group : groups.subList(0, Math.min(MOST_NAMED, groups.size()))) {
      Object key =
          new SerDe(job.getConfiguration(), job.getMapOutputKeyClass()).fromBytes(group.get(0).key);
      hot.add(new HotKey(key, KeySample.total(group) / total));
    }
    return hot;
  }

  /** Describes the key with its text, which is the user's data and so belongs in no log. */
  public String named() {
    return describe(Escapes.show(key));
  }

  /** Describes the key without its text. */
  @Override
  public String toString() {
    return describe("one key");
  }

  private String describe(String subject) {
    return String.format(
        Locale.ROOT, "%s has about %.0f%% of the map output", subject, 100 * share);
  }
}
