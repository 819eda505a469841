package dev.annoop.runtime.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.TextEncoding;
import dev.annoop.runtime.listing.ListedFile;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapreduce.JobContext;
import org.jspecify.annotations.Nullable;

/** Lines, or keys and values cut from lines. */
final class LineInput extends InputKind {
  static final String MAX_LENGTH = "mapreduce.input.linerecordreader.line.maxlength";

  /** About one compressed block. */
  private static final int BZIP2_GRAIN = 256 * 1024;

  final Configuration conf;
  final TextEncoding encoding;

  /** Empty for LF, CR and CRLF. */
  final byte[] delimiter;

  /** What parts a key from its value; empty if the key is the offset. */
  final byte[] separator;

  /** Whether a file must become UTF-8 before its records can be found. */
  final boolean transcodes;

  LineInput(Configuration conf, boolean keyValue) throws Refusal {
    this.conf = conf;
    encoding = TextEncoding.of(conf);
    delimiter = ConfText.getProtected(conf, Keys.RECORD_DELIMITER, "").getBytes(UTF_8);
    separator =
        (keyValue ? ConfText.getProtected(conf, Keys.KEY_VALUE_SEPARATOR, "\t") : "")
            .getBytes(UTF_8);
    if (keyValue && separator.length == 0) {
      throw new Refusal(Keys.KEY_VALUE_SEPARATOR + " is empty.");
    }
    transcodes = !encoding.isUtf8() && (!encoding.isLineSafe() || delimiter.length > 0);
  }

  @Override
  int grain(ListedFile file, @Nullable CompressionCodec codec, JobContext job) {
    if (transcodes) {
      return Piece.UNSPLITTABLE;
    }
    if (codec == null) {
      return 1;
    }
    return codec instanceof BZip2Codec && delimiter.length == 0 ? BZIP2_GRAIN : Piece.UNSPLITTABLE;
  }

  @Override
  PieceReader reader(List<Piece> pieces) {
    return new LineRecords(this, pieces);
  }
}
