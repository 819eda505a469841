package dev.annoop.processor.library;

import org.apache.hadoop.mapreduce.Reducer;

/** A compiled base class that overrides {@code reduce}. */
public abstract class Reduces<A, B, K, V> extends Reducer<A, B, K, V> {
  @Override
  protected void reduce(A key, Iterable<B> values, Context context) {}
}
