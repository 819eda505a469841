package dev.annoop.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.files.Workspace;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.format.RowDecoder;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;

/** Rows as the bytes of a file, by the job's own readers and writers. */
final class RowFiles {
  private RowFiles() {}

  static RowSpec bySuffix(String name, Class<?> row) {
    return Arrays.stream(RowFormat.values())
        .map(format -> new RowSpec(format, row, "", true))
        .filter(spec -> name.matches(".*\\" + spec.suffix() + "(\\.\\w+)?"))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(name + " has no suffix of a format of rows."));
  }

  /**
   * As the job expects a file of this name: text in its charset, and compressed if the suffix says
   * so.
   */
  static byte[] write(RowSpec spec, List<?> rows, String name, String charset) throws IOException {
    byte[] plain = write(spec, rows);
    if (!RowRules.isBinary(spec.format) && !TextEncoding.of(charset).isUtf8()) {
      ByteBuffer encoded =
          Charset.forName(charset).newEncoder().encode(UTF_8.decode(ByteBuffer.wrap(plain)));
      plain = Arrays.copyOf(encoded.array(), encoded.limit());
    }
    if (new Codecs(new Configuration(), true).forFile(name) == null) {
      return plain;
    }
    if (!name.endsWith(".gz")) {
      throw new IllegalArgumentException(
          "Rows can be compressed as .gz only. Make " + name + " yourself, and use file().");
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  private static byte[] write(RowSpec spec, List<?> rows) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Configuration conf = new Configuration();
    try (RowWriter sink =
        Formats.of(spec.format, conf)
            .writing(conf)
            .writer(bytes, spec, DataType.ofRow(spec.type), null, Heap.ofThisProcess())) {
      for (Object row : rows) {
        sink.write(row);
      }
    }
    return bytes.toByteArray();
  }

  static List<Object> read(RowSpec spec, String name, byte[] bytes) throws IOException {
    Configuration conf = new Configuration();

    List<Object> rows = new ArrayList<>();
    try (Workspace workspace = new Workspace()) {
      Path path = workspace.local().toPath().resolve(name);
      Files.createDirectories(path.getParent());
      File file = Files.write(path, bytes).toFile();
      RowDecoder.readAll(
          spec,
          "UTF-8",
          Collections.singletonList(FileFacts.copy(file, name)),
          Heap.ofThisProcess(),
          conf,
          rows::add);
    }
    return rows;
  }
}
