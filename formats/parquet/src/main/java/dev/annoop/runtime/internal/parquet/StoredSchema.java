package dev.annoop.runtime.internal.parquet;

import dev.annoop.runtime.internal.format.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.jspecify.annotations.Nullable;

/**
 * A file's schema as its footer spells it. The library would not write the same again: it turns an
 * interval into a column of nulls, and drops the annotations that it does not know.
 */
final class StoredSchema {
  /** The footer's length and the magic number follow the footer. */
  private static final int TRAILER = 8;

  private final List<SchemaElement> elements;

  /**
   * Hive shifts INT96 times or not by the writer's name, so a file that has them keeps that name.
   */
  private final @Nullable String writer;

  /** Takes a file whose footer the library has read. */
  StoredSchema(StoredFile file) throws IOException {
    byte[] trailer = new byte[TRAILER];
    file.in.readFully(file.length - TRAILER, trailer);
    byte[] bytes = new byte[BytesUtils.readIntLittleEndian(trailer, 0)];
    file.in.readFully(file.length - TRAILER - bytes.length, bytes);
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes), true);
    elements = footer.getSchema();
    writer =
        elements.stream().anyMatch(element -> element.getType() == Type.INT96)
            ? String.valueOf(footer.getCreated_by())
            : null;
  }

  /** Equal for the files that one footer can describe. The root's name means nothing. */
  String kind() {
    return elements.subList(1, elements.size()) + " " + writer;
  }

  /** Copies the end of a file, with this schema in its footer. */
  void restore(byte[] tail, OutputStream out) throws IOException {
    int length = BytesUtils.readIntLittleEndian(tail, tail.length - TRAILER);
    int start = tail.length - TRAILER - length;
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(tail, start, length)).setSchema(elements);
    ByteArrayOutputStream restored = new ByteArrayOutputStream();
    Util.writeFileMetaData(writer == null ? footer : footer.setCreated_by(writer), restored);
    out.write(tail, 0, start);
    restored.writeTo(out);
    BytesUtils.writeIntLittleEndian(out, restored.size());
    out.write(ParquetFileWriter.MAGIC);
  }
}
