package dev.annoop.runtime.sort;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Keys;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * The job's own sort comparator: backwards on request, and able to show {@link PrefixSorter} a key.
 */
public final class ShuffleOrder implements RawComparator<Object>, Configurable {
  private Configuration conf;
  private RawComparator<Object> own;
  private int direction;

  /** Takes the place of the job's comparator, if there is a need. */
  public static void install(Job job, boolean descending) {
    Configuration conf = job.getConfiguration();
    boolean byPrefix = PrefixSorter.suits(job);
    if (byPrefix) {
      conf.set(MRJobConfig.MAP_SORT_CLASS, PrefixSorter.class.getName());
    }
    // The partitioner compares keys while Hadoop's spill thread sorts, and a user's comparator may
    // keep shared state. A buffer that spills only when it is full makes the two take turns.
    if (!isHadoops(job.getMapOutputKeyClass())
        || !isHadoops(job.getSortComparator().getClass())
        || !isHadoops(job.getGroupingComparator().getClass())) {
      conf.setFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, 1);
    }
    if (descending || byPrefix) {
      String own = conf.get(MRJobConfig.KEY_COMPARATOR);
      if (own != null) {
        conf.set(Keys.SORT_COMPARATOR, own);
      }
      conf.setBoolean(Keys.DESCENDING, descending);
      job.setSortComparatorClass(ShuffleOrder.class);
    }
  }

  private static boolean isHadoops(Class<?> type) {
    return type.getName().startsWith("org.apache.hadoop.io.");
  }

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    Class<?> named = conf.getClass(Keys.SORT_COMPARATOR, null);
    Class<?> key = Classes.jobConf(conf).getMapOutputKeyClass();
    own =
        Classes.erased(
            named != null
                ? ReflectionUtils.newInstance(named, conf)
                : WritableComparator.get(key.asSubclass(WritableComparable.class), conf));
    direction = conf.getBoolean(Keys.DESCENDING, false) ? -1 : 1;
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
