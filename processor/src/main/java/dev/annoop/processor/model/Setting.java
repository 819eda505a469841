package dev.annoop.processor.model;

import java.util.List;

/**
 * A call on the runtime's {@code JobSpec}. Arguments are strings, numbers, booleans or type names.
 */
public record Setting(String method, List<?> arguments) {
  public static Setting of(String method, Object... arguments) {
    return new Setting(method, List.of(arguments));
  }
}
