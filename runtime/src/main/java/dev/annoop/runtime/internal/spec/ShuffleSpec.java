package dev.annoop.runtime.internal.spec;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.JobRules;
import java.io.Serializable;
import java.util.List;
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

  /**
   * Whether each is a row or a plain type that no serialisation of Hadoop's or the user's takes.
   */
  public final boolean plainKey;

  public final boolean plainValue;

  /** The entries of {@code @SortValues}, if the job has it. */
  public final @Nullable List<String> sortValues;

  /** In a join, the first mapper's values. The second's are then the {@link #value}. */
  public final @Nullable RecordType held;

  private ShuffleSpec(Builder from) {
    held = from.held;
    plainKey = from.plainKey;
    plainValue = from.plainValue;
    sortValues = from.sortValues;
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
    return isIdentity(reducer) && groupingComparator == null && sortValues == null;
  }

  /** Whether Hadoop is handed keys in Annoop's form. */
  public boolean packsKeys() {
    return plainKey || ordersValues();
  }

  public boolean packsValues() {
    return plainValue || held != null;
  }

  /** Whether the shuffle's keys go on past the user's, to put one key's values in order. */
  public boolean ordersValues() {
    return sortValues != null || held != null;
  }

  public boolean packs() {
    return packsKeys() || packsValues();
  }

  public boolean sortsAsBytes() {
    return plainKey && sortComparator == null && !descending && (plainValue || sortValues == null);
  }

  /**
   * Whether the partition follows from the key's {@code hashCode()}, or from its bytes in place of
   * that.
   */
  public boolean hashes() {
    return partitioner == null || JobRules.isHashPartitioner(partitioner.getName());
  }

  /** Where a comparator says which keys must meet, only their own {@code hashCode()} can agree. */
  public boolean hashesBytes() {
    return plainKey && hashes() && !groupsByComparator();
  }

  /** Whether the result is wrong unless the keys that a comparator calls equal meet. */
  public boolean groupsByComparator() {
    return groupingComparator != null || (held != null && sortComparator != null);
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
    public boolean plainKey;
    public boolean plainValue;
    public @Nullable List<String> sortValues;
    public @Nullable Integer samples;
    public @Nullable RecordType held;

    /** The number for a job that has no real reducer and states none; null if the site decides. */
    public @Nullable Integer impliedReducers() {
      if (!isIdentity(reducer)) {
        return null;
      }
      return totalOrder || reducer != null || sortValues != null ? AUTO : 0;
    }

    public ShuffleSpec build() {
      return new ShuffleSpec(this);
    }
  }
}
