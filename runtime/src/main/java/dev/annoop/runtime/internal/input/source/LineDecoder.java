package dev.annoop.runtime.internal.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobContext;
import org.jspecify.annotations.Nullable;

/** Lines, or keys and values cut from lines. */
final class LineDecoder extends Decoder {
  private static final long serialVersionUID = 1L;

  /** This is about the size of one compressed block. */
  private static final int BZIP2_BLOCK = 256 * 1024;

  final String charset;

  /** It is {@code Integer.MAX_VALUE} unless the user has set a limit. */
  final int maxLength;

  /** An empty delimiter stands for LF, CR and CRLF. */
  final byte[] delimiter;

  /** What parts a key from its value; empty if the key is the offset. */
  final byte[] separator;

  /** Whether a file must become UTF-8 before its records can be found. */
  final boolean transcodes;

  LineDecoder(String charset, Configuration conf, boolean keyValue) throws Refusal {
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
  byte[] recordDelimiter() {
    return delimiter;
  }

  @Override
  protected Splitting splitting() {
    return transcodes ? Splitting.NONE : Splitting.within(1);
  }

  @Override
  Splitting splitting(ListedFile file, @Nullable Codec codec, JobContext job, Heap heap)
      throws IOException {
    return codec != null && codec.isBzip2() && delimiter.length == 0 && !transcodes
        ? Splitting.within(BZIP2_BLOCK)
        : super.splitting(file, codec, job, heap);
  }

  @Override
  protected PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) throws Refusal {
    return new LineRecords(this, bytes, heap);
  }
}
