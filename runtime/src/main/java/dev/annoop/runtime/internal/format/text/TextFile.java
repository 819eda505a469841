package dev.annoop.runtime.internal.format.text;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/** One piece of a file of text rows, as UTF-8 with no byte order mark. */
public final class TextFile {
  /** The most bytes of a row, unless the job states another. */
  public static final int LONGEST_ROW = 8 * 1024 * 1024;

  private static final int OPENING = 64;

  public final TextEncoding encoding;
  public final int longestRow;
  private final PieceBytes bytes;

  /** Where the stream that was opened last begins in its file. */
  public long offset;

  public TextFile(RowSpec spec, PieceBytes bytes) throws Refusal {
    this.bytes = bytes;
    encoding = TextEncoding.of(spec.charset);
    longestRow =
        spec.maxLineLength == Integer.MAX_VALUE
            ? LONGEST_ROW
            : Math.min(spec.maxLineLength, 1 << 30);
  }

  /** The whole file, from its start. */
  public InputStream fromStart(Piece piece) throws IOException {
    InputStream stored = piece.isWholeFile() ? bytes.open(piece) : bytes.openAt(piece, 0);
    PushbackInputStream in = new PushbackInputStream(encoding.toUtf8(stored), OPENING);
    byte[] opening = new byte[OPENING];
    int length = Streams.fill(in, opening, 0);
    if (encoding.isUtf8()) {
      encoding.checkOpening(opening, length);
    }
    int mark = TextEncoding.utf8BomLength(opening, length);
    in.unread(opening, mark, length - mark);
    offset = mark;
    return in;
  }

  /** Only a plain UTF-8 file is ever cut. */
  public InputStream from(Piece piece, long start) throws IOException {
    offset = start;
    return bytes.openAt(piece, start);
  }

  /** The lines that a chunk owns. */
  public InputStream lines(Piece piece) throws IOException {
    bytes.closePiece();
    InputStream in = bytes.open(piece);
    offset = bytes.offset();
    return in;
  }

  /** The number of the line that starts here, which takes reading all before it. */
  public long lineAt(Piece piece, long start) throws IOException {
    return lineAt(from(piece, 0), start);
  }

  public static long lineAt(InputStream in, long start) throws IOException {
    byte[] block = new byte[64 * 1024];
    long line = 1;
    byte last = 0;
    for (long left = start; left > 0; left -= block.length) {
      int length = (int) Math.min(left, Streams.fill(in, block, 0));
      for (int i = 0; i < length; last = block[i++]) {
        line += block[i] == '\r' || (block[i] == '\n' && last != '\r') ? 1 : 0;
      }
    }
    return line;
  }

  public String limit() {
    return Sizes.format(longestRow)
        + ", the limit for a row, which "
        + HadoopKeys.MAX_LINE
        + " changes";
  }
}
