package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.TypeElement;

/**
 * A checked row.
 *
 * @param compiled whether it comes from the class path, where its generated class may be too
 */
public record RowModel(
    TypeElement type, ClassName generated, boolean compiled, List<Field> fields) {
  /**
   * One field, with the attributes of its {@code @Column}.
   *
   * @param classes the field's class, and for a list or map those of its elements
   */
  public record Field(
      String field,
      TypeName type,
      List<TypeName> classes,
      Optional<String> name,
      boolean optional,
      boolean descending,
      boolean decimalComma,
      Optional<String> pattern,
      Optional<Integer> precision,
      Optional<Integer> scale) {}
}
