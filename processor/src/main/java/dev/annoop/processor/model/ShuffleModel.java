package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;
import java.util.List;
import java.util.Optional;

/** What the mappers emit, and what becomes of it. */
public record ShuffleModel(
    Optional<ClassName> combiner,
    Optional<ClassName> reducer,
    Optional<ClassName> partitioner,
    Optional<ClassName> sortComparator,
    Optional<ClassName> groupingComparator,
    Optional<Integer> reducers,
    Optional<TotalOrder> totalOrder,
    Optional<List<String>> sortValues,
    Optional<AggregateModel> aggregate) {
  /** From {@code @TotalOrder}. */
  public record TotalOrder(
      Optional<Integer> samples, boolean descending, List<String> by, Optional<Integer> limit) {}
}
