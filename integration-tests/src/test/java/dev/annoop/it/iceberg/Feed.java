package dev.annoop.it.iceberg;

import dev.annoop.Row;
import dev.annoop.runtime.driver.JobSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** A seeded feed of changes, and the table that any cutting of it must give. */
final class Feed {
  @Row
  record Change(long id, long lsn, String region, String name, boolean deleted) {}

  @Row
  record Customer(long id, long lsn, String region, String name) {}

  final List<Change> changes = new ArrayList<>();

  Feed(Random random, int keys, int count) {
    for (long lsn = 0; lsn < count; lsn++) {
      // A key moves between partitions, among which are null and empty text.
      String region = Arrays.asList("north", "south", "a/b", "", null).get(random.nextInt(5));
      changes.add(
          new Change(random.nextInt(keys), lsn, region, "name " + lsn, random.nextInt(4) == 0));
    }
  }

  static JobSpec merging() {
    return Lake.loading(Change.class)
        .partitionBy("region")
        .mergeBy("id")
        .latest("lsn")
        .deleteIf("deleted");
  }

  /** In any order, with some changes more than once. */
  List<List<Change>> cut(Random random, int runs) {
    List<List<Change>> parts = Stream.<List<Change>>generate(ArrayList::new).limit(runs).toList();
    for (int i = 0; i < changes.size(); i++) {
      do {
        parts
            .get(random.nextBoolean() ? random.nextInt(runs) : i * runs / changes.size())
            .add(changes.get(i));
      } while (random.nextInt(5) == 0);
    }
    return parts.stream().filter(part -> !part.isEmpty()).toList();
  }

  static List<Customer> tableAfter(Collection<Change> applied) {
    Map<Long, Change> latest = new HashMap<>();
    applied.forEach(
        change ->
            latest.merge(
                change.id, change, BinaryOperator.maxBy(Comparator.comparingLong(Change::lsn))));
    return latest.values().stream()
        .filter(change -> !change.deleted)
        .map(change -> new Customer(change.id, change.lsn, change.region, change.name))
        .toList();
  }
}
