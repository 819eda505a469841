package dev.annoop.runtime.internal.spec;

import dev.annoop.runtime.internal.hadoop.Classes;
import java.util.function.BiConsumer;

/** A field that an option fills, in every instance of its owner. */
public final class FieldSpec {
  public final Class<?> owner;
  public final OptionSpec option;
  public final BiConsumer<Object, Object> setter;

  public FieldSpec(Class<?> owner, OptionSpec option, BiConsumer<?, ?> setter) {
    this.owner = owner;
    this.option = option;
    this.setter = Classes.erased(setter);
  }
}
