package dev.annoop.runtime.internal.input.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;

/** Decodes text strictly, with advice on bytes that do not fit. Not thread-safe. */
public final class TextEncoding {
  private static final String RAW = "raw";
  private static final byte[] UTF_8_BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  /** The first bytes, name and suffix of what is no text, in any charset. */
  private static final String[][] SIGNATURES = {
    {"\037\213", "gzip", ".gz"},
    {"PK\003\004", "zip", ".zip"},
    {"\3757zXZ", "xz", ".xz"},
    {"(\265/\375", "zstd", ".zst"},
    {"\004\"M\030", "LZ4", ".lz4"},
    {"BZh91AY&SY", "bzip2", ".bz2"}
  };

  private final Charset charset;
  private final CharsetDecoder decoder;
  private final boolean raw;
  private final boolean lineSafe;
  private final byte[] bom;
  private CharBuffer chars = CharBuffer.allocate(0);

  private TextEncoding(Charset charset, boolean raw) {
    this.charset = charset;
    this.raw = raw;
    this.decoder = charset.newDecoder();
    this.lineSafe =
        charset.canEncode()
            && Arrays.equals("\r\n".getBytes(charset), new byte[] {'\r', '\n'})
            && !charset.name().matches(".*(2022|5022|ISCII).*");
    this.bom =
        lineSafe && charset.newEncoder().canEncode('\uFEFF')
            ? "\uFEFF".getBytes(charset)
            : new byte[0];
  }

  public static TextEncoding of(String name) throws Refusal {
    boolean raw = name.equalsIgnoreCase(RAW);
    try {
      return new TextEncoding(raw ? UTF_8 : Charset.forName(name), raw);
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          "Unknown charset '" + name + "'. Use one such as UTF-8, GBK, windows-1252 or raw.", e);
    }
  }

  /** Whether the bytes need no change to be a {@link Text}. */
  public boolean isUtf8() {
    return charset.equals(UTF_8);
  }

  public InputStream toUtf8(InputStream stored) {
    return isUtf8() ? stored : new Utf8Transcoder(stored, this);
  }

  /** Whether lines can be found in the bytes, and each decoded without those before it. */
  public boolean isLineSafe() {
    return lineSafe;
  }

  /** The length of the UTF-8 byte order mark that these bytes start with, or 0. */
  public static int utf8BomLength(byte[] bytes, int length) {
    return prefixLength(UTF_8_BOM, bytes, length);
  }

  /** The length of this charset's own byte order mark at the start of these bytes, or 0. */
  public int bomLength(byte[] bytes, int length) {
    return prefixLength(bom, bytes, length);
  }

  private static boolean startsWith(byte[] bytes, int length, String signature) {
    return (bytes[0] & 0xFF) == signature.charAt(0)
        && prefixLength(signature.getBytes(ISO_8859_1), bytes, length) > 0;
  }

  private static int prefixLength(byte[] prefix, byte[] bytes, int length) {
    int size = prefix.length;
    return length >= size && WritableComparator.compareBytes(bytes, 0, size, prefix, 0, size) == 0
        ? size
        : 0;
  }

  /** Refuses a file whose first bytes would decode without error, but to the wrong text. */
  public void checkOpening(byte[] bytes, int length) throws IOException {
    if (raw) {
      return;
    }
    if (!isUtf8() && utf8BomLength(bytes, length) > 0) {
      throw unfit(0, "it starts with UTF-8's byte order mark", "UTF-8");
    }
    if (!lineSafe || length < 2) {
      return;
    }
    int mark = (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
    for (String[] kind : SIGNATURES) {
      if (startsWith(bytes, length, kind[0])) {
        throw new IOException(
            "it holds "
                + kind[1]
                + " data. Give it the suffix "
                + kind[2]
                + ", or pass its bytes through with --charset raw.");
      }
    }
    if (mark == 0xFFFE || mark == 0xFEFF) {
      throw unfit(0, "it starts with UTF-16's byte order mark", "UTF-16");
    }
    for (int side = 0; side < 2; side++) {
      int pairs = 0;
      int zeros = 0;
      for (int i = 0; i + 1 < Math.min(length, 64); i += 2) {
        // Two zeros are padding in any charset.
        if ((bytes[i] | bytes[i + 1]) != 0) {
          pairs++;
          zeros += bytes[i + side] == 0 ? 1 : 0;
        }
      }
      if (zeros >= 2 && 4 * zeros >= 3 * pairs) {
        throw unfit(
            side, "every other byte is zero, as in UTF-16", side == 0 ? "UTF-16BE" : "UTF-16LE");
      }
    }
  }

  /** Sets {@code text} to the bytes' UTF-8 form. They start at {@code offset} in their file. */
  public void decode(byte[] bytes, int from, int length, long offset, Text text)
      throws IOException {
    if (!raw) {
      decodeChars(bytes, from, length, offset);
    }
    if (isUtf8()) {
      text.set(bytes, from, length);
    } else {
      text.set(chars.toString());
    }
  }

  /** For text that is UTF-8 as it is stored. Any other has been checked on its way to UTF-8. */
  public void checkUtf8(byte[] bytes, int from, int length, long offset) throws IOException {
    if (isUtf8()) {
      decodeChars(bytes, from, length, offset);
    }
  }

  /** A whole file's text, without its byte order mark. */
  public Text decodeFile(byte[] bytes) throws IOException {
    checkOpening(bytes, bytes.length);
    int skip = bomLength(bytes, bytes.length);
    Text text = new Text();
    decode(bytes, skip, bytes.length - skip, skip, text);
    if (!lineSafe && utf8BomLength(text.getBytes(), text.getLength()) > 0) {
      text.set(text.toString().substring(1));
    }
    return text;
  }

  private void decodeChars(byte[] bytes, int from, int length, long offset) throws IOException {
    // Checking UTF-8 needs no more than a window; converting needs room for all of it.
    int room = isUtf8() ? 4096 : (int) (length * (double) decoder.maxCharsPerByte()) + 2;
    if (chars.capacity() < room) {
      chars = CharBuffer.allocate(room);
    }
    ByteBuffer in = ByteBuffer.wrap(bytes, from, length);
    decoder.reset();
    CoderResult result;
    do {
      chars.clear();
      result = decoder.decode(in, chars, true);
    } while (result.isOverflow());
    if (result.isError()) {
      throw undecodable(offset + in.position() - from);
    }
    decoder.flush(chars);
    chars.flip();
  }

  CharsetDecoder newDecoder() {
    return charset.newDecoder();
  }

  IOException undecodable(long offset) {
    return unfit(
        offset,
        "these bytes are not valid in it",
        isUtf8() ? "GBK (or windows-1252, UTF-16, ...)" : "UTF-8");
  }

  private IOException unfit(long offset, String reason, String example) {
    return new IOException(
        "the text is not "
            + charset
            + " at byte offset "
            + offset
            + ": "
            + reason
            + ". Name the file's charset, as in --charset "
            + example
            + ". That holds for all the job's files; @InputFiles(charset = ...) is for one input of"
            + " several, and @CacheFile(charset = ...) for one side file. A mapper that takes Text"
            + " can have the bytes as they are, with --charset raw.");
  }
}
