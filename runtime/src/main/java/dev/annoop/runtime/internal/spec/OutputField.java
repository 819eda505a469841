package dev.annoop.runtime.internal.spec;

import dev.annoop.runtime.internal.hadoop.Classes;
import java.util.function.BiConsumer;

/** A field that a side output fills, in every instance of its owner. */
public final class OutputField {
  public final Class<?> owner;
  public final String name;
  public final BiConsumer<Object, Object> setter;

  public OutputField(Class<?> owner, String name, BiConsumer<?, ?> setter) {
    this.owner = owner;
    this.name = name;
    this.setter = Classes.erased(setter);
  }
}
