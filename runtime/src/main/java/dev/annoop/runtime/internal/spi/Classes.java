package dev.annoop.runtime.internal.spi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Finds and creates the classes that a configuration names. */
public final class Classes {
  private Classes() {}

  /** The class as this configuration's loader has it, which the sampler replaces. */
  public static Class<?> named(String name, Configuration conf) {
    return requireNonNull(conf.getClassByNameOrNull(name), () -> "Class " + name + " not found");
  }

  /** Creates and configures an instance, as Hadoop would. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public static <T> T instance(String name, Configuration conf) {
    return erased(ReflectionUtils.newInstance(named(name, conf), conf));
  }

  /** Unlike {@code ReflectionUtils}, keeps no hold on the class. */
  public static <T> T create(Class<T> type) throws IOException {
    try {
      Constructor<T> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot create " + type.getName(), e);
    }
  }

  /** The nearest declaration of a method, public or not. */
  public static @Nullable Method method(Class<?> type, String name, Class<?>... parameters) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.getName().equals(name)
            && Arrays.equals(method.getParameterTypes(), parameters)) {
          return method;
        }
      }
    }
    return null;
  }

  /** Whether a class has its own form of one of {@code Object}'s methods without parameters. */
  public static boolean overrides(Class<?> type, String name) {
    Method method = method(type, name);
    return method == null || method.getDeclaringClass() != Object.class;
  }

  /** Calls a method that Hadoop declares as protected. */
  public static Object call(Method method, Object target, Object... arguments) throws IOException {
    try {
      method.setAccessible(true);
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IOException(target.getClass().getName() + "." + method.getName() + " failed", e);
    }
  }

  /** Drops type arguments. The processor has checked them; at run time all records are objects. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> T erased(Object value) {
    return (T) value;
  }

  public static JobConf jobConf(Configuration conf) {
    return conf instanceof JobConf ? (JobConf) conf : copy(conf);
  }

  /** A copy that keeps the class loader, whichever kind of configuration it is made from. */
  public static JobConf copy(Configuration conf) {
    JobConf copy = new JobConf(conf);
    copy.setClassLoader(conf.getClassLoader());
    return copy;
  }
}
