package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.hadoop.Classes;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/**
 * JDBC registers drivers once for the JVM, from whichever class loader asks first, and shows each
 * only to that loader's classes. This registers them for both sides, and lets go of the isolated
 * one.
 */
final class JdbcDrivers implements Closeable {

  private final IsolatingLoader loader;

  JdbcDrivers(IsolatingLoader loader) {
    this.loader = loader;
    if (loader.getResource("META-INF/services/" + Driver.class.getName()) != null) {
      register(loader.getParent());
      register(loader);
    }
  }

  private static void register(ClassLoader loader) {
    try {
      // A driver registers itself when its class is initialised.
      ServiceLoader.load(Driver.class, loader).forEach(driver -> {});
    } catch (ServiceConfigurationError e) {
      // As in DriverManager, a broken driver matters only to code that asks for it.
    }
  }

  @Override
  public void close() throws IOException {
    if (loader.hasDefined(Driver.class)) {
      ((Runnable) Classes.create(loader.copyOf(Deregister.class))).run();
    }
  }

  /** Runs as a class of the isolated loader, since no other may remove that loader's drivers. */
  static final class Deregister implements Runnable {
    @Override
    public void run() {
      for (Driver driver : Collections.list(DriverManager.getDrivers())) {
        if (driver.getClass().getClassLoader() == getClass().getClassLoader()) {
          try {
            DriverManager.deregisterDriver(driver);
          } catch (SQLException e) {
            throw new IllegalStateException(e);
          }
        }
      }
    }
  }
}
