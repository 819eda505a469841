package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;
import java.util.List;
import java.util.Optional;

/**
 * The main output.
 *
 * @param generic the types with their type arguments open, where {@code types} has them raw
 */
public record OutputModel(
    Types types,
    Types generic,
    List<String> partitionBy,
    Optional<ClassName> format,
    Optional<Delimited> delimited,
    Optional<RowsModel> rows,
    boolean spreadsheet) {
  /** From {@code @OutputDelimiter}. */
  public record Delimited(
      String delimiter, Optional<String> lineEnd, Optional<Boolean> quote, List<String> header) {}
}
