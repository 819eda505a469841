package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;
import java.util.List;
import java.util.Optional;

/**
 * From {@code @Aggregate}.
 *
 * @param generated in the package of the mapper's row, whose fields it reads
 * @param terms one for each field of the result
 */
public record AggregateModel(
    ClassName generated, RowModel source, RowModel result, List<Term> terms) {
  /**
   * What makes one field of the result.
   *
   * @param function a constant of the runtime's {@code Term.Function}
   * @param source empty where rows are counted
   */
  public record Term(String name, String function, Optional<RowModel.Field> source) {
    public boolean isGroup() {
      return function.equals("GROUP");
    }
  }
}
