package dev.annoop.runtime.internal.records;

import dev.annoop.runtime.internal.bytes.FileRange;
import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.bytes.PieceBytes;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.listing.ListedFile;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.text.Sizes;
import dev.annoop.runtime.internal.text.TextEncoding;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** One record for each file. */
final class WholeFileInput extends InputKind {
  private final Configuration conf;
  private final TextEncoding encoding;
  private final Heap heap;
  private final long stated;
  private final boolean pathKey;
  private final boolean textValue;

  WholeFileInput(InputSpec input, Heap heap, Configuration conf) throws Refusal {
    this.conf = conf;
    this.encoding = TextEncoding.of(input.charset);
    this.heap = heap;
    this.pathKey = input.wholeFilePath;
    this.textValue = input.wholeFileValue == Text.class;
    this.stated = input.maxFileSize;
  }

  @Override
  public int grain(ListedFile file, @Nullable CompressionCodec codec, JobContext job)
      throws Refusal {
    if (codec == null && file.length > limit(false)) {
      throw new Refusal("Cannot read " + UserPaths.display(file.path) + ": " + tooLarge(false));
    }
    return Piece.UNSPLITTABLE;
  }

  /** Decoding and decompressing each need a second copy. */
  private long limit(boolean compressed) {
    return Math.min(stated, heap.bytes / (compressed || textValue ? 6 : 3));
  }

  private String tooLarge(boolean compressed) {
    long limit = limit(compressed);
    return "it holds more than "
        + (limit == stated
            ? "@WholeFile's maxFileSize of " + Sizes.format(limit) + ". Raise that"
            : heap.explain(Sizes.format(limit)))
        + ", or exclude the file.";
  }

  @Override
  PieceReader reader(List<Piece> pieces) {
    return new Records(new PieceBytes(conf, pieces, new byte[0]));
  }

  private final class Records implements PieceReader {
    private final PieceBytes bytes;

    private @Nullable Piece unread;
    private Object key = NullWritable.get();
    private Object value = NullWritable.get();

    Records(PieceBytes bytes) {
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
      InputStream in = bytes.open(piece);
      byte[] content = readAll(in, piece.length, !(in instanceof FileRange));
      key = pathKey ? new Text(piece.path) : NullWritable.get();
      // The array is exactly as long as the file, so getBytes() has no stale tail.
      value = textValue ? encoding.decodeFile(content) : new BytesWritable(content);
      return true;
    }

    private byte[] readAll(InputStream in, long expected, boolean compressed) throws IOException {
      long limit = limit(compressed);
      byte[] content = new byte[(int) Math.min(expected, limit)];
      int length = 0;
      while (true) {
        if (length == content.length) {
          int more = in.read();
          if (more < 0) {
            return content;
          }
          if (length == limit) {
            throw new IOException(tooLarge(compressed));
          }
          content = Arrays.copyOf(content, (int) Math.min(limit, 2L * length + 4096));
          content[length++] = (byte) more;
        } else {
          int count = in.read(content, length, content.length - length);
          if (count < 0) {
            return Arrays.copyOf(content, length);
          }
          length += count;
        }
      }
    }

    @Override
    public Object key() {
      return key;
    }

    @Override
    public Object value() {
      return value;
    }

    @Override
    public float progress() {
      return unread == null ? 1 : 0;
    }

    @Override
    public void closePiece() throws IOException {
      bytes.closePiece();
    }

    @Override
    public void close() throws IOException {
      bytes.close();
    }
  }
}
