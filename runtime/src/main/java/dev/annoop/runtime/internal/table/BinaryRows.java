package dev.annoop.runtime.internal.table;

import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.spec.Heap;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A binary format, which a module of its own supplies. One instance serves one task. */
public interface BinaryRows {
  static BinaryRows of(Class<?> module) throws IOException {
    return (BinaryRows) Classes.create(module);
  }

  /**
   * From the class name of a Hadoop codec: {@code gzip}, {@code zstandard}, {@code none} and so on.
   */
  static String codecName(String codecClass) {
    return codecClass.isEmpty()
        ? "none"
        : codecClass.replaceAll(".*\\.|Codec$", "").toLowerCase(Locale.ROOT);
  }

  /** The {@link Piece#grain} of its files. */
  int grain();

  RowSource read(StoredFile file, Shape row) throws IOException;

  void checkCodec(String name) throws Refusal;

  /** With no codec named, the format's usual one. */
  RowSink write(OutputStream out, Shape row, @Nullable String codec, Heap heap) throws IOException;
}
