package dev.annoop.runtime.internal.input;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.bytes.GapStream;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.skip.Skips;
import dev.annoop.runtime.internal.input.source.Decoder;
import dev.annoop.runtime.internal.input.source.FileSource;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's pieces in turn, and an archive member by member. {@link #nextKeyValue} ends with
 * each, and {@link #nextPiece} moves on. Every error names the file.
 */
public final class SplitReader extends RecordReader<Object, Object> {
  private final InputSpec input;

  private final List<Piece> pieces;
  private final Skips skips;
  private final FileBytes bytes;
  private final PieceReader records;
  private final PieceOpener opener;
  private final BadFileScan scan;
  private final double totalCost;
  private PieceOpener.@Nullable Members members;
  private int index = -1;
  private long costDone;
  private long bytesDone;
  private boolean reading;
  private long ignoredLines;

  /** The bounds of the piece's records that an earlier run has read. */
  private long[] gaps = {};

  private long recordNumber;

  public SplitReader(
      InputSpec input, Heap heap, Configuration conf, List<Piece> pieces, Skips skips)
      throws IOException {
    this.input = input;
    this.pieces = pieces;
    this.skips = skips;
    this.opener = new PieceOpener(input, heap, conf, pieces);
    this.scan = new BadFileScan(opener, conf);
    this.bytes = opener.bytes;
    this.records = opener.records;
    this.totalCost = Math.max(1, pieces.stream().mapToLong(Piece::cost).sum());
  }

  /** Reads files for a tool or a side file, and passes over so many bad records. */
  public static SplitReader outsideJob(
      Decoder decoder, SkipLimit badRecords, Heap heap, Configuration conf, List<Piece> files)
      throws IOException {
    return outsideJob(
        new FileSource(decoder, FileFilter.all(false)), badRecords, heap, conf, files);
  }

  /** The same for the pieces of any source. */
  public static SplitReader outsideJob(
      Source source, SkipLimit badRecords, Heap heap, Configuration conf, List<Piece> files)
      throws IOException {
    InputSpec.Builder limits = new InputSpec.Builder();
    limits.badRecords = badRecords;
    InputSpec input = limits.build(source);
    // The settings are a copy, since the reader notes its file there.
    return new SplitReader(input, heap, Classes.copy(conf), files, Skips.none(input));
  }

  public long badRecords() {
    return skips.counts.badRecords;
  }

  @Override
  public void initialize(InputSplit split, TaskAttemptContext task) {
    opener.task = task;
  }

  /** Lets a value be a whole batch of rows, where the format has those. */
  public void giveBatches() {
    records.giveBatches();
  }

  /** Whether the task may have more than one file. */
  public boolean holdsManyFiles() {
    return input.combined || pieces.stream().anyMatch(piece -> FileFacts.of(piece).isArchive());
  }

  /** Moves to the next file or chunk, past any piece that only continues the current one. */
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
      opener.closePiece();
      while (!reading) {
        if (members != null) {
          reading = openMember(members);
        } else if (index + 1 < pieces.size()) {
          reading = openListed();
        } else {
          return false;
        }
      }
      gaps = FileFacts.of(piece()).recordGaps();
      recordNumber = 0;
      return true;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  private boolean openListed() throws IOException, InterruptedException {
    if (index >= 0) {
      costDone += listed().cost();
      bytesDone += listed().length;
    }
    index++;
    Piece piece = listed();
    opener.current = piece;
    Exception fault = input.badFiles.isOn() && !piece.continues() ? scan.faultOf(piece) : null;
    opener.current = piece;
    skips.counts.files +=
        piece.start == 0 && (fault != null || !FileFacts.of(piece).isArchive()) ? 1 : 0;
    if (fault != null) {
      skips.file(piece, fault);
      return false;
    }
    if (FileFacts.of(piece).isArchive()) {
      members = opener.members(piece);
      return false;
    }
    opener.open(piece, null);
    return true;
  }

  private boolean openMember(PieceOpener.Members archive) throws IOException, InterruptedException {
    Piece member = archive.next();
    if (member == null) {
      members = null;
      bytes.closeArchive();
      return false;
    }
    skips.counts.files++;
    Exception fault = scan.faultOfMember(archive.count);
    if (fault != null) {
      skips.file(member, fault);
      return false;
    }
    opener.open(member, archive.problem);
    return true;
  }

  @Override
  public boolean nextKeyValue() throws IOException, InterruptedException {
    do {
      try {
        reading = reading && nextValidRecord();
      } catch (IOException | RuntimeException e) {
        throw unreadable(e);
      }
    } while (!reading
        && index + 1 < pieces.size()
        && pieces.get(index + 1).continues()
        && advance());
    return reading;
  }

  private boolean nextValidRecord() throws IOException, InterruptedException {
    while (true) {
      boolean readBefore = gaps.length > 0 && GapStream.boundsUpTo(gaps, recordNumber++) % 2 == 1;
      try {
        boolean more = records.next();
        // A share of bad records is one of all that were read, whatever --where keeps of them.
        skips.counts.records += more && !readBefore ? records.recordCount() : 0;
        if (more && (readBefore || !records.isWanted())) {
          opener.keepAlive();
          continue;
        }
        ignoredLines += more ? 0 : records.ignoredLines();
        return more;
      } catch (MalformedRecord e) {
        if (readBefore) {
          continue;
        }
        skips.counts.records++;
        if (!input.badRecords.isOn()) {
          throw records.withPosition(e);
        }
        skipRecord(e);
      }
    }
  }

  /** Counts the current record as bad, and throws if that is one too many. */
  public void skipRecord(Exception reason) throws IOException, InterruptedException {
    opener.keepAlive();
    String place = records.position();
    skips.record(
        piece().path,
        place.isEmpty() ? "record" : place,
        reason,
        bytesDone + (long) (pieceProgress() * listed().length));
  }

  private TaskFailure unreadable(Exception cause) {
    String where = "Cannot read " + describePiece();
    if (cause instanceof ChecksumException && UserPaths.isLocal(piece().path)) {
      where += LocalDisk.checksumAdvice(UserPaths.toFile(listed().path));
    }
    return new TaskFailure(where, file(), cause);
  }

  /** Counts the ignored lines in the pieces that have been read to their end. */
  public long ignoredLines() {
    return ignoredLines;
  }

  /** The current file, chunk or member. */
  public Piece piece() {
    return opener.current == null ? listed() : opener.current;
  }

  /** The {@link Piece#partition} of the current piece, or of its archive. */
  public String partition() {
    return listed().partition;
  }

  private Piece listed() {
    return pieces.get(pieceIndex());
  }

  /** The current file's full path; null where a format's own split names none. */
  public @Nullable String file() {
    return !input.isFed() && (opener.split == null || opener.split instanceof FileSplit)
        ? piece().path
        : null;
  }

  /**
   * Names the piece in a message. An earlier step's files are gone by then, so the step is named.
   */
  public String describePiece() {
    return !input.isFed()
        ? piece().toString()
        : "the records of "
            + new Path(piece().path).getParent().getName().replaceFirst("-(\\d+).*", " $1");
  }

  /** The place among the task's pieces of the current one, or of its archive. */
  public int pieceIndex() {
    return Math.max(0, index);
  }

  /** The current piece as a mapper expects it: a {@code FileSplit}, or its format's own split. */
  public InputSplit split() {
    return requireNonNull(opener.split);
  }

  /** The file and, while there is a current record, its place in the file. */
  public String position() {
    if (input.isFed()) {
      return describePiece();
    }
    String place = reading ? records.position() : "";
    return UserPaths.display(piece().path) + (place.isEmpty() ? "" : ", " + place);
  }

  @Override
  public Object getCurrentKey() throws IOException, InterruptedException {
    Object key = records.key();
    if (!input.plainKey) {
      return key;
    }
    return key instanceof LongWritable ? (Object) ((LongWritable) key).get() : key.toString();
  }

  @Override
  public Object getCurrentValue() throws IOException, InterruptedException {
    Object value = records.value();
    if (!input.plainValue) {
      return value;
    }
    return value instanceof BytesWritable ? ((BytesWritable) value).getBytes() : value.toString();
  }

  @Override
  public float getProgress() throws IOException, InterruptedException {
    return index < 0 ? 0 : (float) ((costDone + pieceProgress() * listed().cost()) / totalCost);
  }

  /** How much of the listed piece has been read. */
  private double pieceProgress() throws IOException, InterruptedException {
    if (members == null && !reading) {
      return 1;
    }
    float pieceProgress =
        members != null || records.readsBytes() ? bytes.progress() : records.progress();
    // This comparison makes a reader's NaN count as 0.
    return pieceProgress > 0 ? Math.min(1, pieceProgress) : 0;
  }

  @Override
  public void close() throws IOException {
    reading = false;
    records.closePiece();

    bytes.close();
  }
}
