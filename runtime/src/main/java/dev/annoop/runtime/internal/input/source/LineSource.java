package dev.annoop.runtime.internal.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.input.bytes.PieceBytes;
import dev.annoop.runtime.internal.input.codec.Codec;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobContext;
import org.jspecify.annotations.Nullable;

/** Lines, or keys and values cut from lines. */
public final class LineSource extends Source {
  private static final long serialVersionUID = 1L;

  /** About one compressed block. */
  private static final int BZIP2_GRANULARITY = 256 * 1024;

  final String charset;

  /** {@code Integer.MAX_VALUE} unless the user has stated one. */
  final int maxLength;

  /** Empty for LF, CR and CRLF. */
  final byte[] delimiter;

  /** What parts a key from its value; empty if the key is the offset. */
  final byte[] separator;

  /** Whether a file must become UTF-8 before its records can be found. */
  final boolean transcodes;

  public LineSource(String charset, Configuration conf, boolean keyValue) throws Refusal {
    this.charset = charset;
    maxLength = conf.getInt(HadoopKeys.MAX_LINE, Integer.MAX_VALUE);
    delimiter = conf.get(HadoopKeys.RECORD_DELIMITER, "").getBytes(UTF_8);
    separator = (keyValue ? conf.get(HadoopKeys.KEY_VALUE_SEPARATOR, "\t") : "").getBytes(UTF_8);
    if (keyValue && separator.length == 0) {
      throw new Refusal(HadoopKeys.KEY_VALUE_SEPARATOR + " is empty.");
    }
    TextEncoding encoding = TextEncoding.of(charset);
    transcodes = !encoding.isUtf8() && (!encoding.isLineSafe() || delimiter.length > 0);
  }

  @Override
  public Class<?> keyOfLines() {
    return separator.length > 0 ? Text.class : LongWritable.class;
  }

  @Override
  public byte[] recordDelimiter() {
    return delimiter;
  }

  @Override
  protected int granularity() {
    return transcodes ? Piece.UNSPLITTABLE : 1;
  }

  @Override
  public int granularity(ListedFile file, @Nullable Codec codec, JobContext job, Heap heap)
      throws IOException {
    return codec != null && codec.isBzip2() && delimiter.length == 0 && !transcodes
        ? BZIP2_GRANULARITY
        : super.granularity(file, codec, job, heap);
  }

  @Override
  public PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) throws Refusal {
    return new LineRecords(this, bytes, heap);
  }
}
