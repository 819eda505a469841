package dev.annoop.runtime.internal.shuffle.sort;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.shuffle.encode.Encoded;
import dev.annoop.runtime.internal.spi.Bytes;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;

/** One key and its value, serialised as Hadoop would. The next call overwrites them. */
public final class RecordBytes {

  public Bytes key = new Bytes();
  public Bytes value = new Bytes();

  private final Class<?> keyClass;
  private final Class<?> valueClass;
  private final SerDe keys;
  private final SerDe values;

  public RecordBytes(JobConf job) throws IOException {
    keyClass = job.getMapOutputKeyClass();
    valueClass = job.getMapOutputValueClass();
    keys = new SerDe(job, keyClass);
    values = new SerDe(job, valueClass);
  }

  public void set(Object givenKey, Object givenValue) throws IOException {
    SerDe.checkType("key", givenKey, keyClass);
    SerDe.checkType("value", givenValue, valueClass);
    Bytes keyBytes = Encoded.bytes(givenKey, keys);
    Bytes valueBytes = Encoded.bytes(givenValue, values);
    // Storing a reference costs the garbage collector's barrier, and these seldom change.
    if (keyBytes != key || valueBytes != value) {
      key = keyBytes;
      value = valueBytes;
    }
  }
}
