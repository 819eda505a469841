package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.runtime.internal.spi.sink.Changes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.apache.iceberg.Metrics;

/** What tasks tell the client, as bytes. */
public final class Fragments {
  /** They pass through a file, so no class but those that they need is ever created from it. */
  private static final ObjectInputFilter OWN_CLASSES =
      ObjectInputFilter.Config.createFilter(
          "dev.annoop.runtime.internal.iceberg.**;java.lang.*;java.util.*;java.math.*;"
              + Changes.Merged.class.getName()
              + ";"
              + Metrics.class.getName()
              + ";!*");

  private Fragments() {}

  public static byte[] of(Serializable result) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(result);
    }
    return bytes.toByteArray();
  }

  public static <T> T read(byte[] fragment, Class<T> type) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(fragment))) {
      in.setObjectInputFilter(OWN_CLASSES);
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
