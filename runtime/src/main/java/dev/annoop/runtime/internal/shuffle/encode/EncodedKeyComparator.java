package dev.annoop.runtime.internal.shuffle.encode;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** Compares encoded keys by the key, and then by the sort fields. */
public class EncodedKeyComparator implements RawComparator<Object>, Configurable {
  /** Compares by the key alone, to tell which records share a call to reduce. */
  public static final class Groups extends EncodedKeyComparator {
    @Override
    boolean isGrouping() {
      return true;
    }
  }

  private Configuration conf;
  private ObjectCodec keys;
  private RawComparator<Object> keyOrder;
  private @Nullable RawComparator<Object> valueOrder;
  private int direction;

  /** Whether all of the bytes can be compared at once. */
  private boolean bytewise;

  /** A user's comparator cannot know Annoop's bytes, so it gets the objects. */
  private boolean decodes;

  /** Whether the side of a join comes before the sort fields. */
  private boolean hasJoinSide;

  boolean isGrouping() {
    return false;
  }

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    ShuffleSpec shuffle = JobRuntime.planOf(conf).spec.shuffle;
    Class<?> userComparator =
        isGrouping() && shuffle.groupingComparator != null
            ? shuffle.groupingComparator
            : shuffle.sortComparator;
    try {
      keys = ObjectCodec.ofKeys(shuffle, conf);
      valueOrder =
          isGrouping() || shuffle.sortValues == null
              ? null
              : new ObjectCodec(shuffle.value, shuffle.plainValue, conf).order(conf);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    keyOrder =
        userComparator == null
            ? keys.order(conf)
            : Classes.erased(Classes.instance(userComparator.getName(), conf));
    direction = shuffle.descending ? -1 : 1;
    hasJoinSide = !isGrouping() && shuffle.held != null;
    decodes = userComparator != null && shuffle.plainKey;
    bytewise = !isGrouping() && shuffle.sortsAsBytes();
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
    if (bytewise) {
      return WritableComparator.compareBytes(a, aStart, aLength, b, bStart, bLength);
    }
    int aKey = Encoded.Key.lengthBefore(a, aStart + aLength);
    int bKey = Encoded.Key.lengthBefore(b, bStart + bLength);
    int byKey =
        decodes
            ? keyOrder.compare(decode(a, aStart, aLength), decode(b, bStart, bLength))
            : keyOrder.compare(a, aStart, aKey, b, bStart, bKey);
    if (byKey != 0) {
      return direction * Integer.signum(byKey);
    }
    if (hasJoinSide && (a[aStart + aKey] == Encoded.HELD || b[bStart + bKey] == Encoded.HELD)) {
      return a[aStart + aKey] - b[bStart + bKey];
    }
    int side = hasJoinSide ? 1 : 0;
    return valueOrder == null
        ? 0
        : valueOrder.compare(
            a,
            aStart + aKey + side,
            Encoded.Key.sortLength(a, aStart + aLength) - side,
            b,
            bStart + bKey + side,
            Encoded.Key.sortLength(b, bStart + bLength) - side);
  }

  private @Nullable Object decode(byte[] bytes, int start, int length) {
    try {
      return keys.read(bytes, start, Encoded.Key.scalesEnd(bytes, start + length), null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  @SuppressWarnings("UnusedVariable")
  public int compare(Object first, Object second) {
    throw new UnsupportedOperationException("The shuffle's keys are compared as bytes.");
  }
}
