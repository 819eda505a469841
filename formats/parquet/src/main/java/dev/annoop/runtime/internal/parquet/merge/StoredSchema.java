package dev.annoop.runtime.internal.parquet.merge;

import static dev.annoop.runtime.internal.parquet.write.WrittenFooter.TRAILER;

import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * A file's schema as its footer spells it. The library would not write the same again: it turns an
 * interval into a column of nulls, and drops the annotations that it does not know.
 */
final class StoredSchema {
  private final List<SchemaElement> elements;

  /**
   * Hive shifts INT96 times or not by the writer's name, so a file that has them keeps that name.
   */
  private final @Nullable String writer;

  /** The library must have read the file's footer, and so checked it. */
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

  /** Puts this schema into a merged file's footer. */
  void restore(FileMetaData footer) {
    footer.setSchema(elements);
    if (writer != null) {
      footer.setCreated_by(writer);
    }
  }
}
