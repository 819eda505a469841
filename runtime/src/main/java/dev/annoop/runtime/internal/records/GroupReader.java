package dev.annoop.runtime.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.bytes.Archive;
import dev.annoop.runtime.internal.bytes.OwnSplit;
import dev.annoop.runtime.internal.bytes.Packaging;
import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.bytes.PieceBytes;
import dev.annoop.runtime.internal.fault.TaskFailure;
import dev.annoop.runtime.internal.fault.UnfitRecord;
import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.skip.Skips;
import dev.annoop.runtime.internal.spec.Heap;
import dev.annoop.runtime.internal.spec.InputSpec;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's pieces in turn, and an archive member by member. {@link #nextKeyValue} ends with
 * each, and {@link #nextPiece} moves on. Every error names the file.
 */
public final class GroupReader extends RecordReader<Object, Object> {
  private final InputSpec input;
  private final Heap heap;
  private final Configuration conf;
  private final List<Piece> pieces;
  private final Skips skips;
  private final PieceBytes bytes;
  private final PieceReader records;
  private final double totalCost;
  private @Nullable TaskAttemptContext task;
  private @Nullable InputSplit split;
  private @Nullable Members members;
  private @Nullable Piece current;
  private int index = -1;
  private long costDone;
  private long bytesDone;
  private boolean reading;

  public GroupReader(
      InputSpec input, Heap heap, Configuration conf, List<Piece> pieces, Skips skips)
      throws IOException {
    InputKind kind = InputKind.of(input, heap, conf);
    this.input = input;
    this.heap = heap;
    this.conf = conf;
    this.pieces = pieces;
    this.skips = skips;
    this.bytes =
        new PieceBytes(
            conf,
            pieces,
            input.wholeFileValue == null && input.rows == null
                ? input.recordDelimiter.getBytes(UTF_8)
                : new byte[0],
            input.decompress);
    this.records = kind.reader(bytes);
    this.totalCost = Math.max(1, pieces.stream().mapToLong(Piece::cost).sum());
  }

  @Override
  public void initialize(InputSplit group, TaskAttemptContext task) {
    this.task = task;
  }

  /** Whether the task may have more than one file. */
  public boolean holdsManyFiles() {
    return input.combined || pieces.stream().anyMatch(Piece::isArchive);
  }

  /**
   * Moves to the next file or chunk, passing over any piece that only continues the current one.
   */
  public boolean nextPiece() throws IOException, InterruptedException {
    do {
      if (!advance()) {
        return false;
      }
    } while (piece().continues());
    return true;
  }

  private boolean advance() throws IOException, InterruptedException {
    try {
      reading = false;
      closePiece();
      while (!reading) {
        if (members != null) {
          reading = openMember(members);
        } else if (index + 1 < pieces.size()) {
          reading = openListed();
        } else {
          return false;
        }
      }
      return true;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  private boolean openListed() throws IOException, InterruptedException {
    costDone += index < 0 ? 0 : listed().cost();
    bytesDone += index < 0 ? 0 : listed().length;
    index++;
    Piece piece = listed();
    current = piece;
    Map<Integer, Exception> badMembers = new HashMap<>();
    Exception fault =
        !input.badFiles.isOn() || piece.continues()
            ? null
            : piece.isArchive() ? probeArchive(piece, badMembers) : probe(piece, null);
    current = piece;
    skips.tally.files += piece.start == 0 && (fault != null || !piece.isArchive()) ? 1 : 0;
    if (fault != null) {
      skips.file(piece, fault);
      return false;
    }
    if (piece.isArchive()) {
      members = new Members(piece, badMembers);
      return false;
    }
    open(piece, null);
    return true;
  }

  private boolean openMember(Members archive) throws IOException, InterruptedException {
    Piece member = archive.next();
    if (member == null) {
      members = null;
      bytes.closeArchive();
      return false;
    }
    skips.tally.files++;
    Exception fault = archive.bad.remove(archive.count);
    if (fault != null) {
      skips.file(member, fault);
      return false;
    }
    open(member, archive.problem);
    return true;
  }

  /**
   * Reads a file through with no mapper, since it counts whole or not at all. Returns what is wrong
   * with it.
   */
  private @Nullable Exception probe(Piece piece, @Nullable String problem)
      throws IOException, InterruptedException {
    try {
      open(piece, problem);
      for (boolean more = true; more; ) {
        try {
          more = records.next();
        } catch (UnfitRecord e) {
          // That is for the limit on records to judge.
        }
        keepAlive();
      }
      return null;
    } catch (IOException | RuntimeException e) {
      return filesFault(e);
    } finally {
      closePiece();
    }
  }

  /**
   * Notes the members that are bad by themselves, and returns what is wrong with the archive as a
   * whole.
   */
  private @Nullable Exception probeArchive(Piece piece, Map<Integer, Exception> bad)
      throws IOException, InterruptedException {
    try {
      Members archive = new Members(piece, bad);
      for (Piece member = archive.next(); member != null; member = archive.next()) {
        Exception fault = probe(member, archive.problem);
        if (fault != null) {
          // Without its trace, since an archive may hold many such.
          fault.setStackTrace(new StackTraceElement[0]);
          bad.put(archive.count, fault);
        }
      }
      return null;
    } catch (IOException | RuntimeException e) {
      return filesFault(e);
    } finally {
      bytes.closeArchive();
    }
  }

  private static Exception filesFault(Exception failure) throws IOException {
    if (Skips.isFilesFault(failure)) {
      return failure;
    }
    throw failure instanceof IOException ? (IOException) failure : new IOException(failure);
  }

  private void keepAlive() {
    if (task != null) {
      task.progress();
    }
  }

  private void open(Piece piece, @Nullable String problem)
      throws IOException, InterruptedException {
    OwnSplit own = piece.own();
    split =
        own != null
            ? own.restore(conf)
            : new FileSplit(new Path(piece.path), piece.start, piece.length, null);
    if (problem != null) {
      throw new IOException(problem);
    }
    // Only with skipping on does such a file get this far.
    if (input.badFiles.isOn()
        && input.unpack
        && records.readsBytes()
        && bytes.packaging(piece) == Packaging.UNKNOWN) {
      throw new IOException(Packaging.unknown(piece.path));
    }
    if (split instanceof FileSplit) {
      FileSplit file = (FileSplit) split;
      Configuration seen = task == null ? conf : task.getConfiguration();
      seen.set(MRJobConfig.MAP_INPUT_FILE, piece.path);
      seen.setLong(MRJobConfig.MAP_INPUT_START, file.getStart());
      seen.setLong(MRJobConfig.MAP_INPUT_PATH, file.getLength());
    }
    records.open(piece, split, task);
  }

  private void closePiece() throws IOException {
    records.closePiece();
    bytes.closePiece();
  }

  @Override
  public boolean nextKeyValue() throws IOException, InterruptedException {
    do {
      try {
        reading = reading && nextFitRecord();
      } catch (IOException | RuntimeException e) {
        throw unreadable(e);
      }
    } while (!reading
        && index + 1 < pieces.size()
        && pieces.get(index + 1).continues()
        && advance());
    return reading;
  }

  private boolean nextFitRecord() throws IOException, InterruptedException {
    while (true) {
      try {
        boolean more = records.next();
        skips.tally.records += more ? 1 : 0;
        return more;
      } catch (UnfitRecord e) {
        skips.tally.records++;
        if (!input.badRecords.isOn()) {
          throw records.placed(e);
        }
        skipRecord(e);
      }
    }
  }

  /** Counts the current record as bad, and throws if that is one too many. */
  public void skipRecord(Exception reason) throws IOException, InterruptedException {
    keepAlive();
    String place = records.position();
    skips.record(
        piece().path,
        place.isEmpty() ? "record" : place,
        reason,
        bytesDone + (long) (part() * listed().length));
  }

  private TaskFailure unreadable(Exception cause) {
    String where = "Cannot read " + piece();
    if (cause instanceof ChecksumException && UserPaths.isLocal(piece().path)) {
      where += LocalDisk.checksumAdvice(UserPaths.toFile(listed().path));
    }
    return new TaskFailure(where, file(), cause);
  }

  /** The current file, chunk or member. */
  public Piece piece() {
    return current == null ? listed() : current;
  }

  private Piece listed() {
    return pieces.get(pieceIndex());
  }

  /** The current file's full path; null where a format's own split names none. */
  public @Nullable String file() {
    return piece().own() == null || split instanceof FileSplit ? piece().path : null;
  }

  /** The place among the task's pieces of the current one, or of its archive. */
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
    Object key = records.key();
    return !input.plainKey
        ? key
        : key instanceof LongWritable ? (Object) ((LongWritable) key).get() : key.toString();
  }

  @Override
  public Object getCurrentValue() throws IOException, InterruptedException {
    Object value = records.value();
    return !input.plainValue
        ? value
        : value instanceof BytesWritable ? ((BytesWritable) value).getBytes() : value.toString();
  }

  @Override
  public float getProgress() throws IOException, InterruptedException {
    return index < 0 ? 0 : (float) ((costDone + part() * listed().cost()) / totalCost);
  }

  /** How much of the listed piece has been read. */
  private double part() throws IOException, InterruptedException {
    float part =
        members != null
            ? bytes.progress()
            : !reading ? 1 : records.readsBytes() ? bytes.progress() : records.progress();
    // Written so that a reader's NaN counts as 0.
    return part > 0 ? Math.min(1, part) : 0;
  }

  @Override
  public void close() throws IOException {
    reading = false;
    records.closePiece();
    records.close();
    bytes.close();
  }

  /** One pass over an archive. */
  private final class Members {
    final Map<Integer, Exception> bad;
    int count;

    /** Why the current member cannot be read. */
    @Nullable String problem;

    private final Piece whole;
    private final Archive archive;

    Members(Piece whole, Map<Integer, Exception> bad) throws IOException {
      this.whole = whole;
      this.bad = bad;
      this.archive = bytes.openArchive(whole, heap);
    }

    @Nullable Piece next() throws IOException {
      current = whole;
      Archive.Member member = archive.next();
      if (member == null) {
        return null;
      }
      Piece piece = whole.member(member, count++);
      Packaging packaging = bytes.packaging(piece);
      problem =
          packaging.isArchive()
              ? "it is an archive inside an archive. Unpack the outer one first."
              : packaging == Packaging.UNKNOWN ? Packaging.unknown(piece.path) : member.problem;
      current = piece;
      return piece;
    }
  }
}
