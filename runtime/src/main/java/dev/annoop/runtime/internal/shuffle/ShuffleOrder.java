package dev.annoop.runtime.internal.shuffle;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.task.JobRuntime;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * The job's own sort comparator: backwards on request, and able to show {@link PrefixSorter} a key.
 */
public final class ShuffleOrder implements RawComparator<Object>, Configurable {
  private Configuration conf;
  private RawComparator<Object> own;
  private int direction;

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    ShuffleSpec shuffle = JobRuntime.of(conf).plan.spec.shuffle;
    own =
        Classes.erased(
            shuffle.sortComparator != null
                ? ReflectionUtils.newInstance(shuffle.sortComparator, conf)
                : WritableComparator.get(shuffle.key.asSubclass(WritableComparable.class), conf));
    direction = shuffle.descending ? -1 : 1;
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int compare(
      byte[] first,
      int firstStart,
      int firstLength,
      byte[] second,
      int secondStart,
      int secondLength) {
    if (firstStart == secondStart && first == second && firstLength == secondLength) {
      PrefixSorter.show(first, firstStart, firstLength);
      return 0;
    }
    return direction
        * Integer.signum(
            own.compare(first, firstStart, firstLength, second, secondStart, secondLength));
  }

  @Override
  public int compare(Object first, Object second) {
    return direction * Integer.signum(own.compare(first, second));
  }
}
