package dev.annoop.runtime.internal.hadoop;

import dev.annoop.runtime.internal.spi.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Carries an object from one process or class loader of a run to another. */
public final class JavaSerializer {
  /** The classes that an exception may hold. None runs code as it is deserialised. */
  private static final Pattern OF_EXCEPTIONS =
      Pattern.compile(
          "java\\.lang\\.(String|StackTraceElement|Number|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Enum)|java\\.util\\.(ArrayList|Collections\\$(EmptyList|UnmodifiableList|UnmodifiableCollection))");

  private JavaSerializer() {}

  /** The classes that a value names or is made of. */
  public static Set<Class<?>> classesIn(Object value) throws IOException {
    Set<Class<?>> classes = new HashSet<>();
    try (ObjectOutputStream out =
        new ObjectOutputStream(new Bytes()) {
          @Override
          protected void annotateClass(Class<?> type) {
            classes.add(type);
          }
        }) {
      out.writeObject(value);
    }
    return classes;
  }

  public static byte[] pack(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  /** Reads bytes that the client has made. */
  public static <T> T unpack(byte[] bytes, Class<T> type, ClassLoader loader) throws IOException {
    return unpack(bytes, type, loader, any -> true);
  }

  /** Reads bytes that a task has written, which the client must not trust. */
  public static <T extends Throwable> T unpackException(
      byte[] bytes, Class<T> type, ClassLoader loader) throws IOException {
    return unpack(bytes, type, loader, JavaSerializer::isOfException);
  }

  private static boolean isOfException(Class<?> type) {
    return type.isArray()
        ? isOfException(type.getComponentType())
        : type.isPrimitive()
            || type.isEnum()
            || Throwable.class.isAssignableFrom(type)
            || OF_EXCEPTIONS.matcher(type.getName()).matches();
  }

  private static <T> T unpack(
      byte[] bytes, Class<T> type, ClassLoader loader, Predicate<Class<?>> expected)
      throws IOException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass wanted)
              throws IOException, ClassNotFoundException {
            Class<?> found;
            try {
              found = Class.forName(wanted.getName(), false, loader);
            } catch (ClassNotFoundException e) {
              // Such as int.class.
              found = super.resolveClass(wanted);
            }
            if (!expected.test(found)) {
              throw new InvalidClassException(wanted.getName(), "It is not expected here");
            }
            return found;
          }

          @Override
          protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
            throw new InvalidClassException("A proxy is not expected here");
          }
        }) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException | ClassCastException e) {
      throw new IOException(e);
    }
  }
}
