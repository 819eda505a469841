package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;
import java.util.List;
import java.util.Optional;

/** One output. */
public record OutputModel(
    Types types,
    Optional<ClassName> format,
    Optional<Delimited> delimited,
    Optional<RowsModel> rows,
    boolean spreadsheet) {
  /** From {@code @OutputDelimiter}. */
  public record Delimited(
      String delimiter, Optional<String> lineEnd, Optional<Boolean> quote, List<String> header) {}
}
