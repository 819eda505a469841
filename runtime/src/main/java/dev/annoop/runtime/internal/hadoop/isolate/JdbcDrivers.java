package dev.annoop.runtime.internal.hadoop.isolate;

import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/**
 * JDBC registers drivers once for the JVM, from whichever class loader asks first, and shows each
 * only to that loader's classes.
 */
final class JdbcDrivers {
  private JdbcDrivers() {}

  static void register(IsolatingLoader loader) {
    if (loader.getResource("META-INF/services/" + Driver.class.getName()) != null) {
      initialise(loader.getParent());
      initialise(loader);
    }
  }

  /** A driver registers itself when its class is initialised. */
  private static void initialise(ClassLoader loader) {
    try {
      ServiceLoader.load(Driver.class, loader).forEach(driver -> {});
    } catch (ServiceConfigurationError e) {
      // As in DriverManager, a broken driver matters only to code that asks for it.
    }
  }

  static boolean isDriver(Class<?> type) {
    return Driver.class.isAssignableFrom(type);
  }

  static void deregister(IsolatingLoader loader) {
    try {
      ((Runnable) Classes.create(loader.loadClass(Deregister.class.getName()))).run();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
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
