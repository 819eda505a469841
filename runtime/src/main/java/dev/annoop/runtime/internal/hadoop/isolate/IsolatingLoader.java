package dev.annoop.runtime.internal.hadoop.isolate;

import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.spi.ClassFile;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.Closeable;
import java.io.IOException;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableFactories;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Loads a job's classes and libraries again, so that they have their own static fields. */
public final class IsolatingLoader extends ClassLoader implements Closeable {
  /** Annoop, Hadoop, and the libraries whose objects pass through Hadoop's interfaces. */
  private static final Pattern SHARED =
      Pattern.compile(
          "dev\\.annoop\\.((runtime|internal)\\..*|[^.]*)"
              + "|(java|org\\.apache\\.(hadoop(?!\\.examples)|avro|log4j|logging|commons\\.logging)"
              + "|org\\.slf4j|ch\\.qos\\.logback|com\\.amazonaws|software\\.amazon)\\..*");

  /** These are Annoop's, but they act for the loader that defines them. */
  private static final List<String> PER_LOADER =
      Arrays.asList(NativeLibraries.class.getName(), JdbcDrivers.Deregister.class.getName());

  private final Set<String> packages = new HashSet<>();
  private volatile boolean hasDriver;

  public IsolatingLoader(ClassLoader parent) {
    super(parent);
    JdbcDrivers.register(this);
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    Class<?> original = getParent().loadClass(name);
    if (!PER_LOADER.contains(name) && isShared(original)) {
      return original;
    }
    try {
      byte[] file = ClassFile.bytesOf(original);
      return file == null ? original : copy(original, file);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /** Whether copies could make any difference to a job that starts from these classes. */
  public static boolean isNeededFor(Collection<Class<?>> classes, Configuration conf) {
    return new SharedState().isReachable(classes, conf);
  }

  static boolean isShared(Class<?> type) {
    return SHARED.matcher(type.getName()).matches() || isJdks(type);
  }

  private static boolean isJdks(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return type.getClassLoader() == null
        || type.getClassLoader() == getSystemClassLoader().getParent()
        || (source != null && String.valueOf(source.getLocation()).startsWith("jrt:"));
  }

  private Class<?> copy(Class<?> original, byte[] file) throws IOException {
    byte[] bytes =
        PER_LOADER.contains(original.getName())
            ? file
            : new ClassFile(file).redirectLoads(NativeLibraries.class);
    copy(original.getPackage());
    Class<?> type =
        defineClass(original.getName(), bytes, 0, bytes.length, original.getProtectionDomain());
    hasDriver |= JdbcDrivers.isDriver(type);
    return type;
  }

  /** Copies a package, since libraries read their own version from it. */
  private void copy(@Nullable Package original) {
    if (original != null && packages.add(original.getName())) {
      try {
        definePackage(
            original.getName(),
            original.getSpecificationTitle(),
            original.getSpecificationVersion(),
            original.getSpecificationVendor(),
            original.getImplementationTitle(),
            original.getImplementationVersion(),
            original.getImplementationVendor(),
            null);
      } catch (IllegalArgumentException e) {
        // Java 8 shares the parent's.
      }
    }
  }

  /** Removes the copies from the JVM's and Hadoop's registries, so that they can be collected. */
  @Override
  public void close() {
    if (hasDriver) {
      JdbcDrivers.deregister(this);
    }
    forget(ReflectionUtils.class, "CONSTRUCTOR_CACHE");
    forget(WritableComparator.class, "comparators");
    forget(WritableFactories.class, "CLASS_TO_FACTORY");
  }

  private void forget(Class<?> owner, String registry) {
    Internals.field(owner, null, registry)
        .map(Classes::<Map<Class<?>, ?>>erased)
        .ifPresent(classes -> classes.keySet().removeIf(type -> type.getClassLoader() == this));
  }
}
