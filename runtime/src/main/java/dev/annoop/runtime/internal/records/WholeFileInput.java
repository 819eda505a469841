package dev.annoop.runtime.internal.records;

import dev.annoop.runtime.internal.bytes.Codec;
import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.bytes.PieceBytes;
import dev.annoop.runtime.internal.bytes.Streams;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.listing.ListedFile;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.text.Sizes;
import dev.annoop.runtime.internal.text.TextEncoding;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** One record for each file. */
final class WholeFileInput extends InputKind {
  private final InputSpec input;
  private final TextEncoding encoding;
  private final Heap heap;
  private final boolean textValue;

  WholeFileInput(InputSpec input, Heap heap) throws Refusal {
    this.input = input;
    this.encoding = TextEncoding.of(input.charset);
    this.heap = heap;
    this.textValue = input.wholeFileValue == Text.class;
  }

  @Override
  public int grain(ListedFile file, @Nullable Codec codec, JobContext job) throws Refusal {
    if (codec == null && file.length > limit(true)) {
      throw new Refusal("Cannot read " + UserPaths.display(file.path) + ": " + tooLarge(true));
    }
    return Piece.UNSPLITTABLE;
  }

  /** Decoding needs a second copy, and so does growing an array. */
  private long limit(boolean sizeKnown) {
    return Math.min(input.maxFileSize, heap.bytes / (sizeKnown && !textValue ? 3 : 6));
  }

  private String tooLarge(boolean sizeKnown) {
    long limit = limit(sizeKnown);
    return "it holds more than "
        + (limit == input.maxFileSize
            ? "@WholeFile's maxFileSize of " + Sizes.format(limit) + ". Raise that"
            : heap.explain(Sizes.format(limit)))
        + ", or exclude the file.";
  }

  @Override
  PieceReader reader(PieceBytes bytes) {
    return new Records(bytes);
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
      boolean sizeKnown = !piece.isMember() && !bytes.isCompressed(piece);
      byte[] content = Streams.readAll(bytes.open(piece), piece.length, limit(sizeKnown));
      if (content == null) {
        throw new Refusal(tooLarge(sizeKnown));
      }
      key =
          input.wholeFilePath
              ? new Text(input.relativePaths ? piece.relativePath() : piece.path)
              : NullWritable.get();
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
