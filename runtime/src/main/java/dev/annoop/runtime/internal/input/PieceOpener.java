package dev.annoop.runtime.internal.input;

import dev.annoop.runtime.internal.compression.Archive;
import dev.annoop.runtime.internal.compression.Packaging;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.source.FileSource;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/** Points a task's reader at one file, chunk or member at a time. */
final class PieceOpener {
  final FileBytes bytes;
  final PieceReader records;
  @Nullable TaskAttemptContext task;

  /** What an error would be about. */
  @Nullable Piece current;

  @Nullable InputSplit split;

  private final Heap heap;
  private final Configuration conf;

  PieceOpener(InputSpec input, Heap heap, Configuration conf, List<Piece> pieces)
      throws IOException {

    this.heap = heap;
    this.conf = conf;
    this.bytes = FileSource.bytesFor(input.source, pieces, conf);
    this.records = input.source.reader(bytes, heap, conf);
  }

  /** Throws the {@code problem}, if the piece's archive has found one. */
  void open(Piece piece, @Nullable String problem) throws IOException, InterruptedException {
    split = records.splitOf(piece);
    if (problem != null) {
      throw new IOException(problem);
    }
    // Only with skipping on does such a file get this far.
    if (FileFacts.of(piece).isOfUnknownKind()) {
      throw new IOException(Packaging.unknown(piece.path));
    }
    if (split instanceof FileSplit) {
      FileSplit file = (FileSplit) split;
      Configuration taskConf = task == null ? conf : task.getConfiguration();
      taskConf.set(MRJobConfig.MAP_INPUT_FILE, piece.path);
      taskConf.setLong(MRJobConfig.MAP_INPUT_START, file.getStart());
      // Despite its name, this key holds the length.
      taskConf.setLong(MRJobConfig.MAP_INPUT_PATH, file.getLength());
    }
    records.open(piece, split, task);
  }

  Members members(Piece archive) throws IOException {
    return new Members(archive);
  }

  void closePiece() throws IOException {
    records.closePiece();
    bytes.closePiece();
  }

  void keepAlive() {
    if (task != null) {
      task.progress();
    }
  }

  /** One pass over an archive. */
  final class Members {
    int count;

    /** Why the current member cannot be read. */
    @Nullable String problem;

    private final Piece whole;
    private final Archive archive;

    private Members(Piece whole) throws IOException {
      this.whole = whole;
      this.archive = bytes.openArchive(whole, heap);
    }

    @Nullable Piece next() throws IOException {
      current = whole;
      Archive.Member member = archive.next();
      if (member == null) {
        return null;
      }
      Piece piece = FileFacts.member(whole, member, count++);
      Packaging packaging = bytes.packaging(piece);
      problem = packaging == Packaging.UNKNOWN ? Packaging.unknown(piece.path) : member.problem;
      if (packaging.isArchive()) {
        problem = "it is an archive inside an archive. Unpack the outer one first.";
      }
      current = piece;
      return piece;
    }
  }
}
