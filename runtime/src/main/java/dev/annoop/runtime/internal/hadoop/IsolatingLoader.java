package dev.annoop.runtime.internal.hadoop;

import dev.annoop.runtime.internal.model.Classes;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.io.IOUtils;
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
    if (!PER_LOADER.contains(name) && (SHARED.matcher(name).matches() || isJdks(original))) {
      return original;
    }
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      return in == null ? original : copy(original, in);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private static boolean isJdks(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return type.getClassLoader() == null
        || type.getClassLoader() == getSystemClassLoader().getParent()
        || (source != null && String.valueOf(source.getLocation()).startsWith("jrt:"));
  }

  private Class<?> copy(Class<?> original, InputStream in) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    IOUtils.copyBytes(in, file, 8192);
    byte[] bytes =
        PER_LOADER.contains(original.getName())
            ? file.toByteArray()
            : LoadCalls.redirect(file.toByteArray());
    copy(original.getPackage());
    Class<?> type =
        defineClass(original.getName(), bytes, 0, bytes.length, original.getProtectionDomain());
    hasDriver |= JdbcDrivers.isDriver(type);
    return type;
  }

  /** Libraries read their own version from it. */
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

  /** Takes the copies out of the JVM's and Hadoop's registries, so that they can be collected. */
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
