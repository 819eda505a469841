package dev.annoop.runtime.internal.hadoop;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.Base64;

/** Carries an object from one process of a run to another, as text that Hadoop leaves alone. */
public final class Packed {
  private Packed() {}

  public static String pack(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  public static <T> T unpack(String text, Class<T> type, ClassLoader loader) throws IOException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text))) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass wanted)
              throws IOException, ClassNotFoundException {
            try {
              return Class.forName(wanted.getName(), false, loader);
            } catch (ClassNotFoundException e) {
              // Such as int.class.
              return super.resolveClass(wanted);
            }
          }
        }) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
