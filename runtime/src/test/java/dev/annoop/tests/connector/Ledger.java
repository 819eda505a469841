package dev.annoop.tests.connector;

import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.Source;
import dev.annoop.runtime.internal.spi.table.Connector;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Keeps a table's rows and its checkpoint as objects in one file, named as {@code ledger:FILE}. */
public final class Ledger implements Connector {
  /** Each row has the text of its values, by column. */
  record Content(List<Map<String, String>> rows, Map<String, byte[]> checkpoint)
      implements Serializable {
    Content() {
      this(new ArrayList<>(), new HashMap<>());
    }
  }

  @Override
  public String scheme() {
    return "ledger";
  }

  @Override
  public Source source(Query query, Configuration conf) {
    return new LedgerSource(query);
  }

  @Override
  public Sink sink(String location, OutputMode mode, Configuration conf) {
    return new LedgerSink(location, mode);
  }

  private static Path fileOf(String location) {
    return Path.of(location.substring("ledger:".length()));
  }

  static Content load(String location) throws IOException {
    return Files.exists(fileOf(location))
        ? unpack(Files.readAllBytes(fileOf(location)))
        : new Content();
  }

  static void store(String location, Content content) throws IOException {
    Path next = Files.write(fileOf(location + ".new"), pack(content));
    Files.move(next, fileOf(location), StandardCopyOption.ATOMIC_MOVE);
  }

  static byte[] pack(Content content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(content);
    }
    return bytes.toByteArray();
  }

  static Content unpack(byte[] bytes) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (Content) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
