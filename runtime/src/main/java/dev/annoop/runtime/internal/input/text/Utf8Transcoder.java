package dev.annoop.runtime.internal.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.compression.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** A stream of text in another charset, as UTF-8. For charsets whose bytes cannot be searched. */
public final class Utf8Transcoder extends BulkInputStream {
  private final InputStream in;
  private final TextEncoding encoding;
  private final CharsetDecoder decoder;
  private final ByteBuffer bytes = ByteBuffer.allocate(4096);
  private final CharBuffer chars;
  private ByteBuffer utf8 = ByteBuffer.allocate(0);
  private long consumed;
  private boolean ended;

  public Utf8Transcoder(InputStream in, TextEncoding encoding) {
    this.in = in;
    this.encoding = encoding;
    this.decoder = encoding.newDecoder();
    this.chars = CharBuffer.allocate((int) (bytes.capacity() * decoder.maxCharsPerByte()) + 2);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (!utf8.hasRemaining()) {
      if (ended) {
        return -1;
      }
      decodeMore();
    }
    int count = Math.min(length, utf8.remaining());
    utf8.get(buffer, offset, count);
    return count;
  }

  private void decodeMore() throws IOException {
    int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
    ended = count < 0;
    bytes.limit(bytes.position() + Math.max(0, count)).position(0);
    if (consumed == 0) {
      encoding.checkOpening(bytes.array(), bytes.limit());
    }
    chars.clear();
    CoderResult result = decoder.decode(bytes, chars, ended);
    consumed += bytes.position();
    if (result.isError()) {
      throw encoding.undecodable(consumed);
    }
    bytes.compact();
    chars.flip();
    utf8 = UTF_8.encode(chars);
  }
}
