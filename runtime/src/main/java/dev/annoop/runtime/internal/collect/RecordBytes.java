package dev.annoop.runtime.internal.collect;

import dev.annoop.runtime.internal.hadoop.Bytes;
import dev.annoop.runtime.internal.hadoop.Serial;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;

/** One key and its value, serialised as Hadoop would, one after the other. */
final class RecordBytes {
  final Bytes bytes = new Bytes();
  int keyLength;

  private final Class<?> keyClass;
  private final Class<?> valueClass;
  private final Serial keys;
  private final Serial values;

  RecordBytes(JobConf job) throws IOException {
    keyClass = job.getMapOutputKeyClass();
    valueClass = job.getMapOutputValueClass();
    keys = new Serial(job, keyClass, bytes);
    values = new Serial(job, valueClass, bytes);
  }

  void set(Object key, Object value) throws IOException {
    Serial.checkType("key", key, keyClass);
    Serial.checkType("value", value, valueClass);
    keyLength = keys.write(key).length;
    values.append(value);
  }

  int valueLength() {
    return bytes.length - keyLength;
  }
}
