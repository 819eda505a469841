package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.TypeElement;

/**
 * A checked row.
 *
 * @param compiled whether it comes from the class path, where its generated class may be too
 * @param constructorOrder for each parameter of its constructor, the place of the field; empty if
 *     it is filled after it is created
 */
public record RowModel(
    TypeElement type,
    ClassName generated,
    boolean compiled,
    List<Field> fields,
    List<Integer> constructorOrder) {

  /**
   * One field.
   *
   * @param classes the field's class, and for a list or map those of its elements
   * @param attributes those of its {@code @Column} that differ from their defaults, and {@code
   *     descending}
   * @param reading what follows the row and a dot to give its value
   * @param writing the same to set it, with $L for the value
   */
  public record Field(
      String javaName,
      TypeName type,
      List<TypeName> classes,
      Map<String, Object> attributes,
      String reading,
      String writing) {
    public <T> Optional<T> attribute(String name, Class<T> type) {
      return Optional.ofNullable(attributes.get(name)).map(type::cast);
    }

    public boolean has(String attribute) {
      return attributes.containsKey(attribute);
    }

    public String columnName() {
      return attribute("name", String.class).orElse(javaName);
    }

    /** The same, and then the names that it had earlier. */
    public List<String> columnNames() {
      List<String> names = new ArrayList<>(List.of(columnName()));
      ((List<?>) attributes.getOrDefault("aliases", List.of()))
          .forEach(alias -> names.add((String) alias));
      return names;
    }
  }
}
