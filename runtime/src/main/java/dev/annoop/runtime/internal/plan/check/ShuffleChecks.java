package dev.annoop.runtime.internal.plan.check;

import dev.annoop.internal.ShuffleRules;
import dev.annoop.internal.ShuffleRules.Fact;
import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** Refuses a resolved job whose records could not be shuffled, or would be grouped wrongly. */
public final class ShuffleChecks {
  private ShuffleChecks() {}

  /** With {@code countOpen}, nothing but the lack of a reducer can have made the job map-only. */
  public static void check(ShuffleSpec shuffle, int reducers, boolean countOpen, Configuration conf)
      throws IOException {
    ShuffleRules rules = describe(shuffle, reducers);
    refuse(rules.conflicts(countOpen));
    if (reducers == 0 && shuffle.sortsResult()) {
      throw new Refusal("@TotalOrder(by = ...) needs at least one reducer.");
    }
    if (reducers == 0) {
      return;
    }
    checkSerializable(new RecordType(shuffle.key, shuffle.plainKey), conf);
    checkSerializable(new RecordType(shuffle.value, shuffle.plainValue), conf);
    if (shuffle.held != null) {
      checkSerializable(shuffle.held, conf);
    }
    if (shuffle.encodesKeys() && conf.get(MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS) != null) {
      throw new Refusal(
          "A combiner's grouping comparator cannot be used with rows, plain keys or @SortValues."
              + " Remove it.");
    }
    if (shuffle.sortValues != null) {
      Refusal.ifPresent(
          "%s", RowChecks.sortFault(shuffle.value, shuffle.plainValue, shuffle.sortValues));
    }
    boolean isRow = shuffle.plainKey && DataType.rowOrNull(shuffle.key) != null;
    boolean hasOrder = shuffle.plainKey || WritableComparable.class.isAssignableFrom(shuffle.key);
    boolean hasHashCode = shuffle.hashesBytes() || Classes.overrides(shuffle.key, "hashCode");
    refuse(rules.keyFaults(shuffle.key.getName(), isRow, hasOrder, hasHashCode));
  }

  private static ShuffleRules describe(ShuffleSpec shuffle, int reducers) {
    Map<String, String> parts = new LinkedHashMap<>();
    addPart(parts, ShuffleRules.COMBINER, shuffle.combiner);
    addPart(parts, ShuffleRules.PARTITIONER, shuffle.partitioner);
    addPart(parts, ShuffleRules.SORT_COMPARATOR, shuffle.sortComparator);
    addPart(parts, ShuffleRules.GROUPING_COMPARATOR, shuffle.groupingComparator);
    return new ShuffleRules(parts)
        .with(Fact.SHUFFLES, reducers > 0)
        .with(Fact.ONE_REDUCER, reducers == 1)
        .with(Fact.TOTAL_ORDER, shuffle.totalOrder)
        .with(Fact.SORTS_VALUES, shuffle.sortValues != null)
        .with(Fact.JOINS, shuffle.held != null)
        .with(Fact.AGGREGATES, shuffle.aggregator != null)
        .with(Fact.SORTS_ROWS, shuffle.sortsRows())
        .with(Fact.REDUCES, !ShuffleSpec.isIdentity(shuffle.reducer));
  }

  private static void addPart(Map<String, String> parts, String part, @Nullable Class<?> type) {
    if (type != null) {
      parts.put(part, type.getName());
    }
  }

  private static void refuse(List<ShuffleRules.Fault> faults) throws Refusal {
    if (!faults.isEmpty()) {
      throw new Refusal(faults.get(0).message);
    }
  }

  static void checkSerializable(RecordType records, Configuration conf) throws Refusal {
    Class<?> type = records.type;
    if (!records.plain
        && SerDe.check(conf, type).getClass() == WritableSerialization.class
        && (Modifier.isAbstract(type.getModifiers())
            || Arrays.stream(type.getDeclaredConstructors())
                .noneMatch(constructor -> constructor.getParameterCount() == 0))) {
      throw Refusal.of(
          "Hadoop cannot create %s to read records into. Use a concrete class with a constructor"
              + " without parameters.",
          type.getName());
    }
  }
}
