package dev.annoop.runtime.internal.settings;

import dev.annoop.internal.JobRules;
import java.io.Serializable;
import java.util.Collections;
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

  /** Null leaves the number to the site. The plan has the number that the job runs with. */
  public final @Nullable Integer reducers;

  public final boolean totalOrder;
  public final boolean descending;
  public final @Nullable Integer samples;

  /** Whether each is a row or a plain type, which Annoop encodes. */
  public final boolean plainKey;

  public final boolean plainValue;

  /** The entries of {@code @SortValues}, if the job has it. */
  public final @Nullable List<String> sortValues;

  /** In a join, the first mapper's values. The second's are then the {@link #value}. */
  public final @Nullable RecordType held;

  /** The class that is generated for {@code @Aggregate}. */
  public final @Nullable Class<?> aggregator;

  /** The entries of {@code @TotalOrder(by = ...)}. */
  public final List<String> sortBy;

  /** How many rows of that order are kept, or -1 for all. */
  public final int limit;

  /** Set where the key is made of these fields of the value: an aggregate's group, or an order. */
  public final @Nullable List<String> keyFields;

  /** The settings while they are declared and resolved. */
  public static final class Builder extends Copyable<Builder> {
    public Class<?> key = Object.class;
    public Class<?> value = Object.class;
    public @Nullable Class<?> combiner;
    public @Nullable Class<?> reducer;
    public @Nullable Class<?> partitioner;
    public @Nullable Class<?> sortComparator;
    public @Nullable Class<?> groupingComparator;
    public @Nullable Integer reducers;
    public boolean totalOrder;
    public boolean descending;
    public @Nullable Integer samples;
    public boolean plainKey;
    public boolean plainValue;
    public @Nullable List<String> sortValues;
    public @Nullable RecordType held;
    public @Nullable Class<?> aggregator;
    public List<String> sortBy = Collections.emptyList();
    public int limit = -1;
    private @Nullable List<String> keyFields;

    /** Has the shuffle's key made of these fields of the value. */
    public void keyBy(List<String> fields) {
      keyFields = fields;
      key = Object[].class;
      plainKey = plainValue = true;
    }

    public ShuffleSpec build() {
      return new ShuffleSpec(this);
    }
  }

  private ShuffleSpec(Builder given) {
    key = given.key;
    value = given.value;
    combiner = given.combiner;
    reducer = given.reducer;
    partitioner = given.partitioner;
    sortComparator = given.sortComparator;
    groupingComparator = given.groupingComparator;
    reducers = given.reducers;
    totalOrder = given.totalOrder;
    descending = given.descending;
    samples = given.samples;
    plainKey = given.plainKey;
    plainValue = given.plainValue;
    sortValues = given.sortValues;
    held = given.held;
    aggregator = given.aggregator;
    sortBy = given.sortBy;
    limit = given.limit;
    keyFields = given.keyFields;
  }

  /** Whether the output is not the map output, but is computed from it. */
  public boolean reduces() {
    return !isIdentity(reducer) || aggregator != null;
  }

  /** Whether the shuffle puts the mapper's rows in order of their fields. */
  public boolean sortsRows() {
    return !sortBy.isEmpty() && !reduces();
  }

  /** Whether what the reducers write is put in order of its fields. */
  public boolean sortsResult() {
    return !sortBy.isEmpty() && reduces();
  }

  /** Whether the reducer passes records through, so that equal keys need not meet. */
  public boolean isPlainSort() {
    return !reduces() && groupingComparator == null && sortValues == null;
  }

  /** Whether Hadoop is handed keys in Annoop's form. */
  public boolean encodesKeys() {
    return plainKey || ordersValues();
  }

  public boolean encodesValues() {
    return plainValue || held != null;
  }

  /** Whether the shuffle key has a suffix for a secondary sort or a join. */
  public boolean ordersValues() {
    return sortValues != null || held != null;
  }

  public boolean encodes() {
    return encodesKeys() || encodesValues();
  }

  public boolean sortsAsBytes() {
    return plainKey && sortComparator == null && !descending && (plainValue || sortValues == null);
  }

  /** Whether the job partitions by a hash of the key. */
  public boolean hashes() {
    return partitioner == null || JobRules.isHashPartitioner(partitioner.getName());
  }

  /** Keys that a comparator groups are partitioned by their hashCode(), not by their bytes. */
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

  /** The number for a job that has no real reducer and states none; null if the site decides. */
  public @Nullable Integer impliedReducers() {
    if (!isIdentity(reducer)) {
      return null;
    }
    return totalOrder || aggregator != null || reducer != null || sortValues != null ? AUTO : 0;
  }
}
