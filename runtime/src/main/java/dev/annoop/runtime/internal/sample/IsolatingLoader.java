package dev.annoop.runtime.internal.sample;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;

/**
 * Loads the user's classes a second time. Under the local runner, this keeps what the sampler does
 * to static fields from the real tasks.
 */
final class IsolatingLoader extends ClassLoader {
  private static final Pattern SHARED =
      Pattern.compile(
          "(java|org\\.apache\\.(hadoop(?!\\.examples)|log4j)|org\\.slf4j|dev\\.annoop\\.runtime)\\..*");

  private final List<Class<?>> defined = new ArrayList<>();
  private final String mapperJar;

  IsolatingLoader(ClassLoader parent, String mapperClass) {
    super(parent);
    String url = String.valueOf(parent.getResource(resource(mapperClass)));
    mapperJar = url.substring(0, url.indexOf('!') + 1);
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    URL url = SHARED.matcher(name).matches() ? null : getParent().getResource(resource(name));
    if (url == null || !isUsers(url, name)) {
      return super.loadClass(name, resolve);
    }
    try {
      return define(name);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /** A second copy of a class that is otherwise shared. */
  synchronized Class<?> copyOf(Class<?> type) throws IOException {
    return define(type.getName());
  }

  synchronized boolean hasDefined(Class<?> supertype) {
    return defined.stream().anyMatch(supertype::isAssignableFrom);
  }

  private Class<?> define(String name) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream in = getParent().getResourceAsStream(resource(name))) {
      IOUtils.copyBytes(in, bytes, 8192);
    }
    Class<?> type = defineClass(name, bytes.toByteArray(), 0, bytes.size());
    defined.add(type);
    return type;
  }

  /**
   * Hadoop's libraries stay shared, because objects of their classes pass between the two sides.
   */
  private boolean isUsers(URL url, String name) {
    return Configuration.class.getClassLoader().getResource(resource(name)) == null
        || url.getProtocol().equals("file")
        || (!mapperJar.isEmpty() && url.toString().startsWith(mapperJar));
  }

  private static String resource(String className) {
    return className.replace('.', '/') + ".class";
  }
}
