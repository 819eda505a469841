package dev.annoop.processor.types;

import java.util.Arrays;
import java.util.List;

/** What a class can be to a job, with the Hadoop types that make it so. */
public enum Role {
  MAPPER("mapper", "Mapper", "mapreduce.Mapper", "mapred.Mapper"),
  COMBINER("combiner", "Reducer", "mapreduce.Reducer", "mapred.Reducer"),
  REDUCER("reducer", "Reducer", "mapreduce.Reducer", "mapred.Reducer"),
  PARTITIONER("partitioner", "Partitioner", "mapreduce.Partitioner", "mapred.Partitioner"),
  SORT_COMPARATOR("sortComparator", "RawComparator", "io.RawComparator"),
  GROUPING_COMPARATOR("groupingComparator", "RawComparator", "io.RawComparator"),
  INPUT_FORMAT("inputFormat", "Hadoop InputFormat", "mapreduce.InputFormat", "mapred.InputFormat"),
  OUTPUT_FORMAT("outputFormat", "mapreduce.OutputFormat", "mapreduce.OutputFormat"),
  FILTER("filter", "PathFilter", "fs.PathFilter");

  /**
   * The annotation attribute that names the class, and the {@code JobSpec} method that takes it.
   */
  public final String attribute;

  public final String requirement;

  @SuppressWarnings("ImmutableEnumChecker") // From Stream.toList.
  public final List<String> bases;

  Role(String attribute, String requirement, String... bases) {
    this.attribute = attribute;
    this.requirement = requirement;
    this.bases = Arrays.stream(bases).map(TypeFacts::hadoop).toList();
  }
}
