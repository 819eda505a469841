package dev.annoop.runtime.internal.write;

import dev.annoop.runtime.internal.hadoop.Classes;
import java.util.Optional;

/** Keeps text such as {@code Foo@1b6d3586} out of the output. */
public final class TextForms {
  private static final ClassValue<Boolean> HAS_TEXT =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Classes.overrides(type, "toString");
        }
      };

  private TextForms() {}

  /** Why values of this class cannot be written as text. */
  public static Optional<String> fault(Class<?> type) {
    return HAS_TEXT.get(type)
        ? Optional.empty()
        : Optional.of(
            type.getTypeName()
                + " has no toString(), so the output would hold text such as Foo@1b6d3586. Add one,"
                + " or use another output format.");
  }
}
