package dev.annoop.runtime.internal.job;

import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.util.Objects;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.ReduceContext.ValueIterator;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value of a group its own key, where a group can hold keys that differ. Hadoop changes
 * a Writable key in place as the values go by, and reducers rely on that when they write the key
 * with each value. A row or a plain type cannot change, so it is exchanged on its way out.
 */
public final class GroupKeys {
  private final ReduceContext<Object, Object, ?, ?> records;

  /** The object that the reducer was given as the group's key. */
  private @Nullable Object given;

  private boolean started;
  private boolean writtenInLoop;
  private boolean loopEnded;

  public GroupKeys(ReduceContext<Object, Object, ?, ?> records) {
    this.records = records;
  }

  /** Whether the job has plain keys of which unequal ones can share a group. */
  public static boolean areNeeded(ShuffleSpec shuffle) {
    return shuffle.plainKey
        && shuffle.keyFields == null
        && (shuffle.sortComparator != null
            || shuffle.groupingComparator != null
            || DataType.of(shuffle.key).get().holds(Kind.DECIMAL));
  }

  /** Called when the records have moved to another group. */
  public void startGroup() throws IOException, InterruptedException {
    given = unshared(records.getCurrentKey());
    started = true;
    writtenInLoop = false;
    loopEnded = false;
  }

  /** The key of the current value. */
  public @Nullable Object current() throws IOException, InterruptedException {
    Object key = records.getCurrentKey();
    return Objects.deepEquals(key, given) ? given : key;
  }

  /** The group's values. They note when the reducer has seen that no more follow. */
  public Iterable<Object> values() throws IOException, InterruptedException {
    ValueIterator<Object> values = (ValueIterator<Object>) records.getValues().iterator();
    return () ->
        new ValueIterator<Object>() {
          @Override
          public boolean hasNext() {
            loopEnded = !values.hasNext();
            return !loopEnded;
          }

          @Override
          public Object next() {
            return values.next();
          }

          @Override
          public void mark() throws IOException {
            values.mark();
          }

          @Override
          public void reset() throws IOException {
            values.reset();
          }

          @Override
          public void clearMark() throws IOException {
            values.clearMark();
          }

          @Override
          public void resetBackupStore() throws IOException {
            values.resetBackupStore();
          }
        };
  }

  /** What to write for a key. One that is first written after the loop stays as it was given. */
  public Object asKey(Object written) throws IOException, InterruptedException {
    if (!started || written != given || (loopEnded && !writtenInLoop)) {
      return written;
    }
    writtenInLoop = true;
    return records.getCurrentKey();
  }

  /** Works as {@link #asKey} for a value, which may be a constant that only equals the key. */
  public Object asValue(Object written) throws IOException, InterruptedException {
    return given == null || given instanceof Enum ? written : asKey(written);
  }

  /** Java caches small boxes and zeros, so the reducer's own number could be the same object. */
  private static @Nullable Object unshared(@Nullable Object key) throws IOException {
    if (key instanceof BigDecimal) {
      return new BigDecimal(((BigDecimal) key).unscaledValue(), ((BigDecimal) key).scale());
    }
    if (!(key instanceof Number || key instanceof Character || key instanceof Boolean)) {
      return key;
    }
    try {
      return key.getClass()
          .getConstructor(MethodType.methodType(key.getClass()).unwrap().returnType())
          .newInstance(key);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }
}
