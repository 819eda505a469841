package dev.annoop.runtime.internal.collect;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.hadoop.Serial;
import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.JobConf;

/** One key and its value, serialised as Hadoop would, one after the other. */
final class RecordBytes {
  final Bytes bytes = new Bytes();
  int keyLength;

  private final Class<?> keyClass;
  private final Class<?> valueClass;
  private final Serializer<Object> keys;
  private final Serializer<Object> values;

  /** Whether Hadoop's common classes have their own serialisation, and can be written directly. */
  private final boolean direct;

  RecordBytes(JobConf job) throws IOException {
    keyClass = job.getMapOutputKeyClass();
    valueClass = job.getMapOutputValueClass();
    keys = Serial.check(job, keyClass).getSerializer(Classes.erased(keyClass));
    values = Serial.check(job, valueClass).getSerializer(Classes.erased(valueClass));
    keys.open(bytes);
    values.open(bytes);
    direct = Serial.isUsual(job, keyClass) && Serial.isUsual(job, valueClass);
  }

  void set(Object key, Object value) throws IOException {
    check("key", key, keyClass);
    check("value", value, valueClass);
    bytes.length = 0;
    write(key, keyClass, keys);
    keyLength = bytes.length;
    write(value, valueClass, values);
  }

  int valueLength() {
    return bytes.length - keyLength;
  }

  private static void check(String side, Object given, Class<?> wanted) throws IOException {
    if (given.getClass() != wanted) {
      throw new IOException(
          "Type mismatch in "
              + side
              + " from map: expected "
              + wanted.getName()
              + ", received "
              + given.getClass().getName());
    }
  }

  private void write(Object object, Class<?> type, Serializer<Object> serializer)
      throws IOException {
    if (direct && type == Text.class) {
      Text text = (Text) object;
      bytes.writeLength(text.getLength());
      bytes.write(text.getBytes(), 0, text.getLength());
    } else if (direct && type == LongWritable.class) {
      long number = ((LongWritable) object).get();
      bytes.writeInt((int) (number >>> 32));
      bytes.writeInt((int) number);
    } else if (direct && type == IntWritable.class) {
      bytes.writeInt(((IntWritable) object).get());
    } else {
      serializer.serialize(object);
    }
  }
}
