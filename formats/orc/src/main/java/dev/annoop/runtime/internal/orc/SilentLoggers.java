package dev.annoop.runtime.internal.orc;

import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/**
 * Replaces SLF4J's factory in the packaged jar. That one searches the class path for bindings, and
 * warns when it finds the same one twice, as it does under {@code hadoop jar}.
 */
public final class SilentLoggers {
  private SilentLoggers() {}

  public static Logger getLogger(Class<?> unused) {
    return NOPLogger.NOP_LOGGER;
  }

  public static Logger getLogger(String unused) {
    return NOPLogger.NOP_LOGGER;
  }
}
