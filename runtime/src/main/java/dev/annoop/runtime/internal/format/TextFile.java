package dev.annoop.runtime.internal.format;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.model.Sizes;
import dev.annoop.runtime.internal.source.Piece;
import dev.annoop.runtime.internal.source.PieceBytes;
import dev.annoop.runtime.internal.source.Streams;
import dev.annoop.runtime.internal.source.TextEncoding;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/** One piece of a file of text rows, as UTF-8 with no byte order mark. */
final class TextFile {
  /** The most bytes of a row, unless the job states another. */
  static final int LONGEST_ROW = 8 * 1024 * 1024;

  private static final int OPENING = 64;

  final TextEncoding encoding;
  final int longestRow;
  private final PieceBytes bytes;

  /** Where the stream that was opened last begins in its file. */
  long offset;

  TextFile(RowSource input, PieceBytes bytes) throws Refusal {
    this.bytes = bytes;
    encoding = TextEncoding.of(input.charset);
    longestRow =
        input.maxLineLength == Integer.MAX_VALUE
            ? LONGEST_ROW
            : Math.min(input.maxLineLength, 1 << 30);
  }

  /** The whole file, from its start. */
  InputStream fromStart(Piece piece) throws IOException {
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
  InputStream from(Piece piece, long start) throws IOException {
    offset = start;
    return bytes.openAt(piece, start);
  }

  /** The lines that a chunk owns. */
  InputStream lines(Piece piece) throws IOException {
    bytes.closePiece();
    InputStream in = bytes.open(piece);
    offset = bytes.offset();
    return in;
  }

  /** The number of the line that starts here, which takes reading all before it. */
  long lineAt(Piece piece, long start) throws IOException {
    return lineAt(from(piece, 0), start);
  }

  static long lineAt(InputStream in, long start) throws IOException {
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

  String limit() {
    return Sizes.format(longestRow)
        + ", the limit for a row, which "
        + HadoopKeys.MAX_LINE
        + " changes";
  }
}
