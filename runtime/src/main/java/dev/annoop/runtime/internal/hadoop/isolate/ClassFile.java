package dev.annoop.runtime.internal.hadoop.isolate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The constants of a class file, which name all the classes and methods that it uses. */
final class ClassFile {
  // The class file format's tags for constants.
  private static final int TEXT = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;

  /** By tag, the bytes that follow it. Text has as many more as its first two say. */
  private static final int[] SIZES = {
    0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  private static final int COUNT_AT = 8;

  private final ByteBuffer file;

  /** Where each constant's tag is. */
  private final int[] places;

  private final int end;

  ClassFile(byte[] bytes) {
    file = ByteBuffer.wrap(bytes);
    places = new int[file.getChar(COUNT_AT)];
    int at = COUNT_AT + 2;
    for (int i = 1; i < places.length; i++) {
      places[i] = at;
      int tag = file.get(at);
      at += 1 + SIZES[tag] + (tag == TEXT ? file.getChar(at + 1) : 0);
      if (tag == LONG || tag == DOUBLE) {
        places[++i] = places[i - 1];
      }
    }
    end = at;
  }

  /** Null for a class that has no file. */
  static byte @Nullable [] bytesOf(Class<?> type) throws IOException {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      if (in == null) {
        return null;
      }
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      IOUtils.copyBytes(in, file, 8192);
      return file.toByteArray();
    }
  }

  /** The names of the classes that it uses, those of arrays' elements included. */
  Stream<String> classes() {
    return constants(CLASS)
        .mapToObj(
            i ->
                text(part(i, 0)).replaceFirst("^\\[+(L|.$)", "").replace(";", "").replace('/', '.'))
        .filter(name -> !name.isEmpty());
  }

  /** The names of the methods that it calls. */
  Stream<String> calls() {
    return IntStream.concat(constants(METHOD), constants(INTERFACE_METHOD))
        .mapToObj(i -> text(part(part(i, 1), 0)));
  }

  private IntStream constants(int tag) {
    return IntStream.range(1, places.length).filter(i -> file.get(places[i]) == tag);
  }

  /** Sends its {@code System.load} calls to {@link NativeLibraries}. May change the array. */
  byte[] redirectLoads() throws IOException {
    int count = places.length;
    boolean found = false;
    for (int i = 1; i < count; i++) {
      if (file.get(places[i]) == METHOD
          && text(part(part(i, 0), 0)).equals("java/lang/System")
          && text(part(part(i, 1), 0)).matches("load(Library)?")) {
        file.putChar(places[i] + 1, (char) (count + 1));
        found = true;
      }
    }
    if (!found) {
      return file.array();
    }
    file.putChar(COUNT_AT, (char) (count + 2));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.write(file.array(), 0, end);
    out.write(TEXT);
    out.writeUTF(NativeLibraries.class.getName().replace('.', '/'));
    out.write(CLASS);
    out.writeChar(count);
    out.write(file.array(), end, file.capacity() - end);
    return bytes.toByteArray();
  }

  /** One of the constants that a constant refers to. */
  private int part(int constant, int index) {
    return file.getChar(places[constant] + 1 + 2 * index);
  }

  private String text(int constant) {
    return new String(file.array(), places[constant] + 3, part(constant, 0), UTF_8);
  }
}
