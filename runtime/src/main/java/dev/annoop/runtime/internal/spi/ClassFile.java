package dev.annoop.runtime.internal.spi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A class file: the classes and methods that it uses, and the code of its own. */
public final class ClassFile {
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

  public ClassFile(byte[] bytes) {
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
  public static byte @Nullable [] bytesOf(Class<?> type) throws IOException {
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
  public Stream<String> classes() {
    return constants(CLASS)
        .mapToObj(
            i ->
                text(part(i, 0)).replaceFirst("^\\[+(L|.$)", "").replace(";", "").replace('/', '.'))
        .filter(name -> !name.isEmpty());
  }

  /** The names of the methods that it calls. */
  public Stream<String> calls() {
    return IntStream.concat(constants(METHOD), constants(INTERFACE_METHOD)).mapToObj(this::member);
  }

  /** The methods of one class that it calls, each as its name and its descriptor. */
  public Stream<String> callsTo(Class<?> owner) {
    return constants(METHOD)
        .filter(i -> text(part(part(i, 0), 0)).equals(owner.getName().replace('.', '/')))
        .mapToObj(i -> member(i) + text(part(part(i, 1), 1)));
  }

  /** The name of the field or the method that a constant stands for. */
  public String member(int constant) {
    return text(part(part(constant, 1), 0));
  }

  /** By name and descriptor, the bytecode of each of its methods, with a character for a byte. */
  public Map<String, String> code() {
    Map<String, String> code = new HashMap<>();
    // The flags, the class and its superclass come before the interfaces.
    int at = end + 8 + 2 * file.getChar(end + 6);
    // Fields and then methods follow, in the same form.
    for (int table = 0; table < 2; table++) {
      int members = file.getChar(at);
      for (at += 2; members > 0; members--) {
        String signature = text(file.getChar(at + 2)) + text(file.getChar(at + 4));
        int attributes = file.getChar(at + 6);
        for (at += 8; attributes > 0; attributes--, at += 6 + file.getInt(at + 2)) {
          if (text(file.getChar(at)).equals("Code")) {
            code.put(
                signature, new String(file.array(), at + 14, file.getInt(at + 10), ISO_8859_1));
          }
        }
      }
    }
    return code;
  }

  private IntStream constants(int tag) {
    return IntStream.range(1, places.length).filter(i -> file.get(places[i]) == tag);
  }

  /** Sends its {@code System.load} calls to another class. May change the array. */
  public byte[] redirectLoads(Class<?> target) throws IOException {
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
    out.writeUTF(target.getName().replace('.', '/'));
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
