package dev.annoop.runtime.internal.shuffle.collect;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;

/**
 * Keeps a bounded sample of the keys that a map task emits, in which the client looks for hot keys.
 * It takes one key at random from each interval of records. When it is full, it drops one key of
 * each two, and the intervals become twice as long.
 */
final class KeySampler {
  /** With this many from a job, a share of 5% has a standard error of about half a point. */
  private static final int KEYS = 1600;

  private static final int MOST_TASKS = 100;
  private static final int LONGEST_KEY = 1024;

  private final JobConf conf;
  private final String attempt;
  private final Random random;
  private final byte[][] keys;
  private int count;
  private int interval = 1;

  /** How many records there are until the next pick. */
  private long wait;

  /** How many records of its interval follow that pick. */
  private int rest;

  KeySampler(MapOutputCollector.Context task) throws IOException {
    conf = task.getJobConf();
    attempt = task.getMapTask().getTaskID().toString();
    int number = task.getMapTask().getPartition();
    int tasks = Math.max(1, conf.getNumMapTasks());
    random = new Random(number);
    keys = new byte[2 * Math.max(KEYS / tasks, KEYS / 16)][];
    boolean wanted =
        JobRuntime.planOf(conf).destination != null
            && number % Sizes.divideUp(tasks, MOST_TASKS) == 0;
    wait = wanted ? 1 : Long.MAX_VALUE;
  }

  void offer(Bytes key) {
    if (--wait == 0) {
      pick(key);
    }
  }

  private void pick(Bytes key) {
    keys[count++] = Arrays.copyOf(key.array, key.length > LONGEST_KEY ? 0 : key.length);
    if (count == keys.length) {
      halve();
    }
    int place = random.nextInt(interval);
    wait = (long) rest + place + 1;
    rest = interval - place - 1;
  }

  private void halve() {
    count /= 2;
    interval *= 2;
    for (int i = 0; i < count; i++) {
      keys[i] = keys[2 * i + random.nextInt(2)];
    }
  }

  /**
   * The note has the number of records that each key stands for, and then the keys. One that was
   * too long to keep is empty.
   */
  void leaveNote(JobRuntime job) throws IOException {
    if (count > 0) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream note = new DataOutputStream(bytes);
      note.writeInt(interval);
      for (int i = 0; i < count; i++) {
        note.writeInt(keys[i].length);
        note.write(keys[i]);
      }
      job.leaveNote(Destination.KEYS_NOTE + attempt, bytes.toByteArray(), conf);
    }
  }
}
