package dev.annoop.runtime.internal.compact;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.format.csv.CsvColumns;
import dev.annoop.runtime.internal.format.text.TextFile;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The decompressed bytes of a file that compaction checks and then copies. Most fit in a buffer,
 * and so are read only once.
 */
final class MergeableText {
  private final StoredFile file;
  final @Nullable Codec codec;

  /** Holds the first bytes until the buffer serves another file. */
  final byte[] start;

  final int length;

  /** How many of them a file's kind is judged by. */
  final int sample;

  /** Whether they are all of the file. */
  final boolean isWhole;

  final int bomLength;

  /** Reads into the buffer, which grows up to about {@code most} bytes. */
  MergeableText(StoredFile file, @Nullable Codec codec, Bytes buffer, int most) throws IOException {
    this.file = file;
    this.codec = codec;
    int wanted = file.length > most ? CsvColumns.MOST_BYTES : Math.max(most, CsvColumns.MOST_BYTES);
    buffer.length = 0;
    int count = 0;
    try (InputStream in = open()) {
      while (count >= 0 && buffer.length < wanted) {
        int step = Math.min(CsvColumns.MOST_BYTES, wanted - buffer.length);
        buffer.reserve(step);
        count = in.read(buffer.array, buffer.length, step);
        buffer.length += Math.max(0, count);
      }
    }
    start = buffer.array;
    length = buffer.length;
    sample = Math.min(length, CsvColumns.MOST_BYTES);
    isWhole = count < 0;
    bomLength = TextEncoding.utf8BomLength(start, length);
  }

  boolean sampleHas(char c) {
    return new String(start, 0, sample, ISO_8859_1).indexOf(c) >= 0;
  }

  /** Closing the stream leaves the file open. */
  private InputStream open() throws IOException {
    file.in.seek(0);
    InputStream stored = CloseShieldInputStream.wrap(file.in);
    return codec == null || file.length == 0 ? stored : codec.open(stored);
  }

  /** The bytes after the first ones, or null if there are none. */
  @Nullable InputStream openRest() throws IOException {
    if (isWhole) {
      return null;
    }
    InputStream in = open();
    try {
      IOUtils.skipFully(in, length);
      return in;
    } catch (IOException e) {
      IOUtils.closeStream(in);
      throw e;
    }
  }

  /** The number of the line that starts at this offset. */
  long lineAt(long offset) throws IOException {
    try (InputStream in = open()) {
      return TextFile.lineAt(in, offset);
    }
  }

  /**
   * Copies from an offset among the first bytes, and returns how many bytes that made. Ends the
   * last line, or the next file's first would be joined to it.
   */
  long copyTo(OutputStream out, int from) throws IOException {
    out.write(start, from, length - from);
    long size = (long) length - from;
    byte last = size > 0 ? start[length - 1] : (byte) '\n';
    try (InputStream in = openRest()) {
      byte[] block = new byte[in == null ? 0 : 64 * 1024];
      for (int count; in != null && (count = in.read(block)) >= 0; size += count) {
        out.write(block, 0, count);
        last = count > 0 ? block[count - 1] : last;
      }
    }
    if (last != '\n' && last != '\r') {
      out.write('\n');
      size++;
    }
    return size;
  }
}
