package dev.annoop.runtime.input;

import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.listing.ListedFile;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.jspecify.annotations.Nullable;

/** How a job's files become records: by one of Annoop's readers or by the user's format. */
abstract class InputKind {
  static InputKind of(Configuration conf) throws IOException {
    Class<?> format = conf.getClass(Keys.INPUT_FORMAT, TextInputFormat.class);
    if (format == TextInputFormat.class
        || format == org.apache.hadoop.mapred.TextInputFormat.class) {
      return conf.get(Keys.WHOLE_FILE_LIMIT) == null
          ? new LineInput(conf, false)
          : new WholeFileInput(conf);
    }
    if (format == KeyValueTextInputFormat.class
        || format == org.apache.hadoop.mapred.KeyValueTextInputFormat.class) {
      return new LineInput(conf, true);
    }
    return new FormatInput(conf, format);
  }

  /**
   * Checks that the file can be read, and returns the {@link Piece#grain} of its pieces.
   *
   * @param codec the codec that the file's suffix names
   */
  abstract int grain(ListedFile file, @Nullable CompressionCodec codec, JobContext job)
      throws IOException;

  /** The size below which the format's splits lose or double records. */
  long leastSplitSize() throws IOException {
    return 1;
  }

  /** A reader for these pieces, which it will be given in this order. */
  abstract PieceReader reader(List<Piece> pieces) throws IOException;
}
