package dev.annoop.runtime.internal.hadoop.isolate;

import dev.annoop.runtime.internal.spi.Classes;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Lets Hadoop's database formats use a JDBC driver from the job's jar. They look for it with
 * Hadoop's own class loader, which under {@code hadoop jar} has that jar only in YARN's containers.
 * A proxy is a class of that loader, so both they and {@link DriverManager} accept it.
 */
public final class JdbcBridge implements Closeable {
  private final Driver proxy;

  private JdbcBridge(Driver proxy) {
    this.proxy = proxy;
  }

  /** Names the bridge in the settings of a job that runs in this JVM. Null if none is needed. */
  public static @Nullable JdbcBridge open(Configuration conf) throws IOException {
    String name = conf.get(DBConfiguration.DRIVER_CLASS_PROPERTY);
    ClassLoader hadoops = DBConfiguration.class.getClassLoader();
    Class<?> type = name == null ? null : conf.getClassByNameOrNull(name);
    if (type == null || !Driver.class.isAssignableFrom(type) || isVisible(type, hadoops)) {
      return null;
    }
    Object driver = Classes.create(type);
    Driver proxy =
        (Driver)
            Proxy.newProxyInstance(
                hadoops,
                new Class<?>[] {Driver.class},
                (self, method, arguments) -> {
                  try {
                    return method.invoke(driver, arguments);
                  } catch (InvocationTargetException e) {
                    throw e.getTargetException();
                  }
                });
    try {
      DriverManager.registerDriver(proxy);
    } catch (SQLException e) {
      throw new IOException(e);
    }
    conf.set(DBConfiguration.DRIVER_CLASS_PROPERTY, proxy.getClass().getName());
    return new JdbcBridge(proxy);
  }

  private static boolean isVisible(Class<?> type, ClassLoader loader) {
    try {
      Class.forName(type.getName(), false, loader);
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      DriverManager.deregisterDriver(proxy);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }
}
