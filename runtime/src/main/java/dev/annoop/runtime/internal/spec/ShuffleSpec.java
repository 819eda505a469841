package dev.annoop.runtime.internal.spec;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import org.apache.hadoop.mapreduce.Reducer;
import org.jspecify.annotations.Nullable;

/** What happens between the mappers and the output. A null class is Hadoop's default, or none. */
public final class ShuffleSpec implements Serializable {
  /** As a number of reducers: go by the input's size. */
  public static final int AUTO = Integer.MIN_VALUE;

  private static final long serialVersionUID = 1L;

  public final Class<?> key;
  public final Class<?> value;
  public final @Nullable Class<?> combiner;
  public final @Nullable Class<?> reducer;
  public final @Nullable Class<?> partitioner;
  public final @Nullable Class<?> sortComparator;
  public final @Nullable Class<?> groupingComparator;
  public final int reducers;
  public final boolean totalOrder;
  public final boolean descending;
  public final @Nullable Integer samples;

  private ShuffleSpec(Builder from) {
    key = requireNonNull(from.key);
    value = requireNonNull(from.value);
    combiner = from.combiner;
    reducer = from.reducer;
    partitioner = from.partitioner;
    sortComparator = from.sortComparator;
    groupingComparator = from.groupingComparator;
    reducers = requireNonNull(from.reducers);
    totalOrder = from.totalOrder;
    descending = from.descending;
    samples = from.samples;
  }

  /** Whether the reducer passes records through, so that equal keys need not meet. */
  public boolean isPlainSort() {
    return isIdentity(reducer) && groupingComparator == null;
  }

  public static boolean isIdentity(@Nullable Class<?> reducer) {
    return reducer == null
        || reducer == Reducer.class
        || reducer == org.apache.hadoop.mapred.lib.IdentityReducer.class;
  }

  /** Null leaves a setting to the site's files. */
  public static final class Builder extends Copyable<Builder> {
    public @Nullable Class<?> key;
    public @Nullable Class<?> value;
    public @Nullable Class<?> combiner;
    public @Nullable Class<?> reducer;
    public @Nullable Class<?> partitioner;
    public @Nullable Class<?> sortComparator;
    public @Nullable Class<?> groupingComparator;
    public @Nullable Integer reducers;
    public boolean totalOrder;
    public boolean descending;
    public @Nullable Integer samples;

    /** The number for a job that has no real reducer and states none; null if the site decides. */
    public @Nullable Integer impliedReducers() {
      if (!isIdentity(reducer)) {
        return null;
      }
      return totalOrder || reducer != null ? AUTO : 0;
    }

    public ShuffleSpec build() {
      return new ShuffleSpec(this);
    }
  }
}
