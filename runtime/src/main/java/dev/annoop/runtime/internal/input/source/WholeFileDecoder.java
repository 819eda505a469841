package dev.annoop.runtime.internal.input.source;

import dev.annoop.internal.JobRules;
import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** One record for each file. */
public final class WholeFileDecoder extends Decoder {
  private static final long serialVersionUID = 1L;

  private final boolean textValue;
  private final boolean pathAsKey;
  private final boolean relativePaths;
  private final boolean unpack;
  private final boolean decompress;
  private final String charset;
  private final long maxBytes;

  /** The attributes of {@code @WholeFile}, as a driver sets them. */
  public static final class Builder {
    public boolean textValue;
    public boolean pathAsKey;
    public String maxFileSize = "256m";
    public boolean relativePaths;
    public boolean unpack;
    public boolean decompress = true;
  }

  public WholeFileDecoder(Builder declared, String charset) {
    this.textValue = declared.textValue;
    this.pathAsKey = declared.pathAsKey;
    this.relativePaths = declared.relativePaths;
    this.unpack = declared.unpack;
    this.decompress = declared.decompress;
    this.charset = charset;
    this.maxBytes =
        Math.min(Sizes.parse(declared.maxFileSize), Sizes.parse(JobRules.LARGEST_WHOLE_FILE));
  }

  @Override
  public boolean unpacks() {
    return unpack;
  }

  @Override
  public boolean decompresses() {
    return decompress;
  }

  @Override
  protected Splitting splitting() {
    return Splitting.NONE;
  }

  @Override
  public Splitting splitting(ListedFile file, @Nullable Codec codec, JobContext job, Heap heap)
      throws Refusal {
    if (codec == null && file.length > limit(true, heap)) {
      throw new Refusal(
          "Cannot read " + UserPaths.display(file.path) + ": " + tooLarge(true, heap));
    }
    return splitting();
  }

  /** Decoding needs a second copy, and so does growing an array. */
  private long limit(boolean sizeKnown, Heap heap) {
    return Math.min(maxBytes, heap.bytes / (sizeKnown && !textValue ? 3 : 6));
  }

  private String tooLarge(boolean sizeKnown, Heap heap) {
    long limit = limit(sizeKnown, heap);
    return "it holds more than "
        + (limit == maxBytes
            ? "@WholeFile's maxFileSize of " + Sizes.format(limit) + ". Raise that"
            : heap.explain(Sizes.format(limit)))
        + ", or exclude the file.";
  }

  @Override
  protected PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) throws Refusal {
    return new Records(bytes, heap);
  }

  private final class Records implements PieceReader {
    private final PieceBytes bytes;
    private final Heap heap;
    private final TextEncoding encoding;
    private @Nullable Piece unread;
    private Object key = NullWritable.get();
    private Object value = NullWritable.get();

    Records(PieceBytes bytes, Heap heap) throws Refusal {
      this.heap = heap;
      this.encoding = TextEncoding.of(charset);
      this.bytes = bytes;
    }

    @Override
    public void open(Piece piece, InputSplit split, @Nullable TaskAttemptContext task) {
      unread = piece;
      value = NullWritable.get();
    }

    @Override
    public boolean next() throws IOException {
      Piece piece = unread;
      if (piece == null) {
        return false;
      }
      unread = null;
      boolean sizeKnown = !bytes.isStreamed(piece);
      byte[] content = Streams.readAll(bytes.open(piece), piece.length, limit(sizeKnown, heap));
      if (content == null) {
        throw new FatalException(tooLarge(sizeKnown, heap));
      }
      if (pathAsKey) {
        key = new Text(relativePaths ? FileFacts.relativePath(piece) : piece.path);
      }
      // The array is exactly as long as the file, so getBytes() has no stale tail.
      value = textValue ? encoding.decodeFile(content) : new BytesWritable(content);
      return true;
    }

    @Override
    public Object key() {
      return key;
    }

    @Override
    public Object value() {
      return value;
    }
  }
}
