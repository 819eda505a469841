package dev.annoop.runtime.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.runtime.internal.source.Codec;
import dev.annoop.runtime.internal.source.Streams;
import dev.annoop.runtime.internal.source.TextEncoding;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The decompressed bytes of a file that compaction reads more than once. Most are short. */
final class MergeableText {
  private final StoredFile file;
  final @Nullable Codec codec;

  /** The first bytes, which are all of a short file. */
  final byte[] start;

  /** The length of its byte order mark. */
  final int mark;

  MergeableText(StoredFile file, @Nullable Codec codec) throws IOException {
    this.file = file;
    this.codec = codec;
    int most = CsvColumns.MOST_BYTES;
    byte[] first = new byte[codec == null ? (int) Math.min(most, file.length) : most];
    try (InputStream in = open()) {
      int length = Streams.fill(in, first, 0);
      start = length == first.length ? first : Arrays.copyOf(first, length);
    }
    mark = TextEncoding.utf8BomLength(start, start.length);
  }

  boolean isShort() {
    return start.length < CsvColumns.MOST_BYTES;
  }

  /** Whether its first bytes have this one. */
  boolean shows(char c) {
    return new String(start, ISO_8859_1).indexOf(c) >= 0;
  }

  /** Closing the stream leaves the file open. */
  private InputStream open() throws IOException {
    file.in.seek(0);
    InputStream stored = CloseShieldInputStream.wrap(file.in);
    return codec == null || file.length == 0 ? stored : codec.open(stored);
  }

  /** The bytes after the first ones, or null for a short file. */
  @Nullable InputStream openRest() throws IOException {
    if (isShort()) {
      return null;
    }
    InputStream in = open();
    try {
      IOUtils.skipFully(in, start.length);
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
    out.write(start, from, start.length - from);
    long size = (long) start.length - from;
    byte last = size > 0 ? start[start.length - 1] : (byte) '\n';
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
