package dev.annoop.runtime.internal.task;

import dev.annoop.runtime.internal.hadoop.Bytes;
import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.model.Sizes;
import dev.annoop.runtime.internal.shuffle.TaskOutput;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.jspecify.annotations.Nullable;

/**
 * Passes a map task's output on to Hadoop, and keeps a few of its keys for {@link HotKey}. The
 * further the task gets, the fewer it looks at.
 */
final class KeySampling extends TaskOutput {
  static final String NOTE = "keys-";

  /** The keys of a whole job, and the most tasks that they come from. */
  static final int KEYS = 2400;

  private static final int MOST_TASKS = 100;
  private static final int LONGEST_KEY = 1024;

  private final TaskInputOutputContext<?, ?, Object, Object> task;
  private final TaskRuntime runtime;
  private final KeySample sample;
  private final Random random;

  /**
   * The JIT compiler cannot inline a call through this. Inlined, {@link #look} crowds the mapper's
   * loop, and slows a quick job by a tenth.
   */
  private final MethodHandle look = lookHandle();

  private final int capacity;
  private @Nullable SerDe keys;
  private long records;
  private long lastLook;
  private long nextLook;

  KeySampling(TaskInputOutputContext<?, ?, Object, Object> task, TaskRuntime runtime) {
    int tasks = Math.max(1, task.getConfiguration().getInt(MRJobConfig.NUM_MAPS, 1));
    int number = runtime.attempt.getTaskID().getId();
    this.task = task;
    this.runtime = runtime;
    capacity = Math.min(KEYS, Math.max(KEYS / 8, 2 * KEYS / tasks));
    sample = new KeySample(capacity, number);
    random = new Random(number);
    boolean wanted =
        runtime.plan.reducers > 0
            && runtime.plan.destination != null
            && number % Sizes.divideUp(tasks, MOST_TASKS) == 0;
    nextLook = wanted ? 1 : -1;
  }

  @Override
  public void write(Object key, Object value) throws IOException, InterruptedException {
    task.write(key, value);
    if (++records == nextLook) {
      try {
        look.invokeExact(this, key);
      } catch (IOException | RuntimeException | Error e) {
        throw e;
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
    }
  }

  private static MethodHandle lookHandle() {
    try {
      return MethodHandles.lookup()
          .findVirtual(KeySampling.class, "look", MethodType.methodType(void.class, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** The gaps are random, so that they keep no step with keys that repeat. */
  void look(Object key) throws IOException {
    keys = keys == null ? new SerDe(task.getConfiguration(), task.getMapOutputKeyClass()) : keys;
    SerDe serial = keys;
    sample.add(
        () -> {
          Bytes bytes = serial.write(key);
          return Arrays.copyOf(bytes.array, bytes.length > LONGEST_KEY ? 0 : bytes.length);
        },
        (double) (records - lastLook));
    lastLook = records;
    nextLook = records + 1 + (long) (random.nextDouble() * 2 * records / capacity);
  }

  void leaveNote() throws IOException {
    if (sample.seen() > 0) {
      ByteArrayOutputStream note = new ByteArrayOutputStream();
      KeySample.write(sample.slots(), new DataOutputStream(note));
      runtime.job.leaveNote(NOTE + runtime.attempt, note.toByteArray(), task.getConfiguration());
    }
  }
}
