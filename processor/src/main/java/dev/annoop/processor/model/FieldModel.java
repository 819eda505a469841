package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;

/**
 * A field that an option fills.
 *
 * @param owner the job's class that has the field, declared or inherited
 * @param role what that class is to the job, as a variable name
 */
public record FieldModel(ClassName owner, String role, Member member, OptionModel option) {
  public FieldModel with(OptionModel merged) {
    return new FieldModel(owner, role, member, merged);
  }
}
