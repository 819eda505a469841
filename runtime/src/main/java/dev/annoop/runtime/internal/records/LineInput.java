package dev.annoop.runtime.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.bytes.Codec;
import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.bytes.PieceBytes;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.listing.ListedFile;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.text.TextEncoding;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobContext;
import org.jspecify.annotations.Nullable;

/** Lines, or keys and values cut from lines. */
final class LineInput extends InputKind {

  /** About one compressed block. */
  private static final int BZIP2_GRAIN = 256 * 1024;

  final TextEncoding encoding;
  final int maxLength;
  final Heap heap;

  /** Empty for LF, CR and CRLF. */
  final byte[] delimiter;

  /** What parts a key from its value; empty if the key is the offset. */
  final byte[] separator;

  /** Whether a file must become UTF-8 before its records can be found. */
  final boolean transcodes;

  LineInput(InputSpec input, Heap heap, boolean keyValue) throws Refusal {
    this.heap = heap;
    maxLength = input.maxLineLength;
    encoding = TextEncoding.of(input.charset);
    delimiter = input.recordDelimiter.getBytes(UTF_8);
    separator = (keyValue ? input.keyValueSeparator : "").getBytes(UTF_8);
    if (keyValue && separator.length == 0) {
      throw new Refusal(Settings.KEY_VALUE_SEPARATOR + " is empty.");
    }
    transcodes = !encoding.isUtf8() && (!encoding.isLineSafe() || delimiter.length > 0);
  }

  @Override
  public Class<?> keyOfLines() {
    return separator.length > 0 ? Text.class : LongWritable.class;
  }

  @Override
  public int grain(ListedFile file, @Nullable Codec codec, JobContext job) {
    if (transcodes) {
      return Piece.UNSPLITTABLE;
    }
    if (codec == null) {
      return 1;
    }
    return codec.isBzip2() && delimiter.length == 0 ? BZIP2_GRAIN : Piece.UNSPLITTABLE;
  }

  @Override
  PieceReader reader(PieceBytes bytes) {
    return new LineRecords(this, bytes);
  }
}
