package dev.annoop.runtime.internal.shuffle.encode;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Classes;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;

/** The job's own sort comparator, backwards. */
public final class DescendingComparator implements RawComparator<Object>, Configurable {
  private Configuration conf;
  private RawComparator<Object> own;

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    ShuffleSpec shuffle = JobRuntime.planOf(conf).spec.shuffle;
    own =
        Classes.erased(
            shuffle.sortComparator != null
                ? Classes.instance(shuffle.sortComparator.getName(), conf)
                : WritableComparator.get(
                    Classes.jobConf(conf)
                        .getMapOutputKeyClass()
                        .asSubclass(WritableComparable.class),
                    conf));
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
    return -Integer.signum(own.compare(a, aStart, aLength, b, bStart, bLength));
  }

  @Override
  public int compare(Object first, Object second) {
    return -Integer.signum(own.compare(first, second));
  }
}
