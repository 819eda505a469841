package dev.annoop.runtime.internal.shuffle;

import dev.annoop.runtime.internal.hadoop.Bytes;
import dev.annoop.runtime.internal.hadoop.SerDe;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;

/** One key and its value, serialised as Hadoop would, one after the other. */
final class RecordBytes {
  final Bytes bytes = new Bytes();
  int keyLength;

  private final Class<?> keyClass;
  private final Class<?> valueClass;
  private final SerDe keys;
  private final SerDe values;

  RecordBytes(JobConf job) throws IOException {
    keyClass = job.getMapOutputKeyClass();
    valueClass = job.getMapOutputValueClass();
    keys = new SerDe(job, keyClass, bytes);
    values = new SerDe(job, valueClass, bytes);
  }

  void set(Object key, Object value) throws IOException {
    SerDe.checkType("key", key, keyClass);
    SerDe.checkType("value", value, valueClass);
    keyLength = keys.write(key).length;
    values.append(value);
  }

  int valueLength() {
    return bytes.length - keyLength;
  }
}
