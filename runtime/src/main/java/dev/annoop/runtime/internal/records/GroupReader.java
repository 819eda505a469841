package dev.annoop.runtime.internal.records;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.fault.TaskFailure;
import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.InputSpec;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's pieces in turn. {@link #nextKeyValue} ends with each piece, and {@link #nextPiece}
 * moves on. Every error names the file.
 */
public final class GroupReader extends RecordReader<Object, Object> {
  private final Configuration conf;
  private final List<Piece> pieces;
  private final PieceReader records;
  private final double totalCost;
  private @Nullable TaskAttemptContext task;
  private @Nullable InputSplit split;
  private int index = -1;
  private long costDone;
  private boolean reading;

  public GroupReader(InputSpec input, Heap heap, Configuration conf, List<Piece> pieces)
      throws IOException {
    this.conf = conf;
    this.pieces = pieces;
    this.records = InputKind.of(input, heap, conf).reader(pieces);
    this.totalCost = Math.max(1, pieces.stream().mapToLong(Piece::cost).sum());
  }

  @Override
  public void initialize(InputSplit group, TaskAttemptContext task) {
    this.task = task;
  }

  /** Moves to the next piece, passing over any that only continue the current one. */
  public boolean nextPiece() throws IOException, InterruptedException {
    do {
      if (!advance()) {
        return false;
      }
    } while (piece().continues);
    return true;
  }

  private boolean advance() throws IOException, InterruptedException {
    if (index + 1 == pieces.size()) {
      return false;
    }
    try {
      reading = false;
      records.closePiece();
      costDone += index < 0 ? 0 : piece().cost();
      index++;
      Piece piece = piece();
      split =
          piece.own != null
              ? piece.own.restore(conf)
              : new FileSplit(new Path(piece.path), piece.start, piece.length, null);
      if (split instanceof FileSplit) {
        FileSplit file = (FileSplit) split;
        Configuration seen = task == null ? conf : task.getConfiguration();
        seen.set(MRJobConfig.MAP_INPUT_FILE, piece.path);
        seen.setLong(MRJobConfig.MAP_INPUT_START, file.getStart());
        seen.setLong(MRJobConfig.MAP_INPUT_PATH, file.getLength());
      }
      records.open(piece, split, task);
      reading = true;
      return true;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  @Override
  public boolean nextKeyValue() throws IOException, InterruptedException {
    do {
      try {
        reading = reading && records.next();
      } catch (IOException | RuntimeException e) {
        throw unreadable(e);
      }
    } while (!reading && index + 1 < pieces.size() && pieces.get(index + 1).continues && advance());
    return reading;
  }

  private TaskFailure unreadable(Exception cause) {
    String where = "Cannot read " + piece();
    if (cause instanceof ChecksumException && UserPaths.isLocal(piece().path)) {
      where += LocalDisk.checksumAdvice(UserPaths.toFile(piece().path));
    }
    return new TaskFailure(where, file(), cause);
  }

  public Piece piece() {
    return pieces.get(pieceIndex());
  }

  /** The current file's full path; null where a format's own split names none. */
  public @Nullable String file() {
    return piece().own == null || split instanceof FileSplit ? piece().path : null;
  }

  public int pieceIndex() {
    return Math.max(0, index);
  }

  /** The current piece as a mapper expects it: a {@code FileSplit}, or its format's own split. */
  public InputSplit split() {
    return requireNonNull(split);
  }

  /** The file and, while there is a current record, its place in the file. */
  public String position() {
    String place = reading ? records.position() : "";
    return UserPaths.display(piece().path) + (place.isEmpty() ? "" : ", " + place);
  }

  @Override
  public Object getCurrentKey() throws IOException, InterruptedException {
    return records.key();
  }

  @Override
  public Object getCurrentValue() throws IOException, InterruptedException {
    return records.value();
  }

  @Override
  public float getProgress() throws IOException, InterruptedException {
    if (index < 0) {
      return 0;
    }
    float part = reading ? records.progress() : 1;
    // Written so that a reader's NaN counts as 0.
    double done = costDone + (part > 0 ? Math.min(1, part) : 0) * (double) piece().cost();
    return (float) (done / totalCost);
  }

  @Override
  public void close() throws IOException {
    reading = false;
    records.close();
  }
}
