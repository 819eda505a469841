package dev.annoop.runtime.internal.spi;

import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/**
 * Takes the place of SLF4J's factory in the libraries that Annoop relocates. They log each value or
 * request where log4j is at DEBUG, as it is without a configuration, and a request may hold a
 * secret.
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
