package dev.annoop.runtime.internal.input.source;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.input.bytes.FileRange;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import java.io.IOException;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Reads each piece with a new reader from the user's format. */
final class InputFormatReader implements PieceReader {
  private final Function<Configuration, InputFormat<Object, Object>> formats;
  private final Configuration conf;
  private @Nullable RecordReader<Object, Object> records;
  private @Nullable Piece piece;
  private long count;

  InputFormatReader(
      Function<Configuration, InputFormat<Object, Object>> formats, Configuration conf) {
    this.formats = formats;
    this.conf = conf;
  }

  @Override
  public InputSplit splitOf(Piece next) throws IOException {
    return next.payload instanceof OwnSplit
        ? ((OwnSplit) next.payload).restore(conf)
        : PieceReader.super.splitOf(next);
  }

  @Override
  public void open(Piece piece, InputSplit split, @Nullable TaskAttemptContext task)
      throws IOException, InterruptedException {
    this.piece = piece;
    count = 0;
    records =
        formats.apply(requireNonNull(task).getConfiguration()).createRecordReader(split, task);
    records.initialize(split, task);
  }

  @Override
  public boolean next() throws IOException, InterruptedException {
    if (requireNonNull(records).nextKeyValue()) {
      count++;
      return true;
    }
    // Hadoop's readers stop without a word at the new end of a file that has changed.
    Piece read = requireNonNull(piece);
    if (!(read.payload instanceof OwnSplit)) {
      Path path = new Path(read.path);
      long length = path.getFileSystem(conf).getFileStatus(path).getLen();
      if (length != read.fileLength) {
        throw FileRange.changed(read.fileLength, length > read.fileLength);
      }
    }
    return false;
  }

  @Override
  public Object key() throws IOException, InterruptedException {
    return requireNonNull(records).getCurrentKey();
  }

  @Override
  public Object value() throws IOException, InterruptedException {
    return requireNonNull(records).getCurrentValue();
  }

  @Override
  public float progress() throws IOException, InterruptedException {
    return requireNonNull(records).getProgress();
  }

  @Override
  public void closePiece() throws IOException {
    RecordReader<Object, Object> open = records;
    records = null;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public boolean readsBytes() {
    return false;
  }

  @Override
  public String position() {
    return "record " + count;
  }
}
