package dev.annoop.runtime.internal.records;

import dev.annoop.runtime.internal.bytes.Codec;
import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.bytes.PieceBytes;
import dev.annoop.runtime.internal.listing.ListedFile;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.InputSpec;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.jspecify.annotations.Nullable;

/** How an input's files become records: by one of Annoop's readers or by the user's format. */
public abstract class InputKind {
  /** The heap is that of one map task. */
  public static InputKind of(InputSpec input, Heap heap, Configuration conf) throws IOException {
    if (input.rows != null) {
      return new RowInput(input, input.rows, heap, conf);
    }
    Class<?> format = input.format;
    if (format == TextInputFormat.class
        || format == org.apache.hadoop.mapred.TextInputFormat.class) {
      return input.wholeFileValue == null
          ? new LineInput(input, heap, false)
          : new WholeFileInput(input, heap);
    }
    if (format == KeyValueTextInputFormat.class
        || format == org.apache.hadoop.mapred.KeyValueTextInputFormat.class) {
      return new LineInput(input, heap, true);
    }
    return new FormatInput(conf, format);
  }

  /**
   * Checks that the file can be read, and returns the {@link Piece#grain} of its pieces.
   *
   * @param codec the codec that the file's suffix names
   */
  public abstract int grain(ListedFile file, @Nullable Codec codec, JobContext job)
      throws IOException;

  /** The size below which the format's splits lose or double records. */
  public long leastSplitSize() throws IOException {
    return 1;
  }

  /**
   * The class of the keys if the values are lines, whose last whole one can be found in a file that
   * is still open.
   */
  public @Nullable Class<?> keyOfLines() {
    return null;
  }

  /** A reader for one task. */
  abstract PieceReader reader(PieceBytes bytes) throws IOException;
}
