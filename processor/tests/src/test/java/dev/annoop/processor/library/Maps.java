package dev.annoop.processor.library;

import org.apache.hadoop.mapreduce.Mapper;

/** A compiled base class that overrides {@code map}. */
public abstract class Maps<A, B, K, V> extends Mapper<A, B, K, V> {
  @Override
  protected void map(A key, B value, Context context) {}
}
