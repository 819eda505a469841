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

/** The job's own sort comparator, backwards. */
public final class ReversedComparator implements RawComparator<Object>, Configurable {
  private Configuration conf;
  private RawComparator<Object> forwards;

  public static void install(Job job) {
    Configuration conf = job.getConfiguration();
    String own = conf.get(MRJobConfig.KEY_COMPARATOR);
    if (own != null) {
      conf.set(Keys.REVERSED_COMPARATOR, own);
    }
    job.setSortComparatorClass(ReversedComparator.class);
  }

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    Class<?> own = conf.getClass(Keys.REVERSED_COMPARATOR, null);
    Class<?> key = Classes.jobConf(conf).getMapOutputKeyClass();
    forwards =
        Classes.erased(
            own != null
                ? ReflectionUtils.newInstance(own, conf)
                : WritableComparator.get(key.asSubclass(WritableComparable.class), conf));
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
    return -Integer.signum(
        forwards.compare(first, firstStart, firstLength, second, secondStart, secondLength));
  }

  @Override
  public int compare(Object first, Object second) {
    return -Integer.signum(forwards.compare(first, second));
  }
}
