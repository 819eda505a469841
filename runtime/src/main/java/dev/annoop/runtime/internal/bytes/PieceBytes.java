package dev.annoop.runtime.internal.bytes;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.text.Sizes;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** The decompressed bytes of the records that each piece owns, one piece at a time. */
public final class PieceBytes implements Closeable {
  private final Configuration conf;
  private final Codecs codecs;
  private final byte[] delimiter;
  private final ReadAhead readAhead;
  private final Map<String, FileSystem> fileSystems = new HashMap<>();
  private @Nullable Closeable file;
  private @Nullable FileRange stored;
  private @Nullable InputStream decoded;

  /** The delimiter matters for chunks; empty stands for line ends. */
  public PieceBytes(Configuration conf, List<Piece> pieces, byte[] delimiter) {
    this.conf = conf;
    this.codecs = new Codecs(conf, true);
    this.delimiter = delimiter;
    this.readAhead = new ReadAhead(pieces, this::fetch);
  }

  public InputStream open(Piece piece) throws IOException {
    CompressionCodec codec = piece.fileLength == 0 ? null : codecs.forFile(piece.path);
    FileRange range = readAhead.take(piece);
    if (range == null) {
      FSDataInputStream in =
          UserPaths.isLocal(piece.path)
              ? LocalDisk.read(UserPaths.toFile(piece.path), conf)
              : openRemote(fileSystem(piece), piece);
      file = in;
      if (codec == null || piece.isWholeFile()) {
        range = ownedRange(in, piece);
      } else if (codec instanceof BZip2Codec) {
        stored = Bzip2Chunk.blocks(in, piece);
        return Bzip2Chunk.lines(in, stored, piece);
      } else if (piece.start == 0) {
        // The client lacks this codec, and cut the file as if it were plain.
        range = new FileRange(in, 0, piece.fileLength, piece);
      } else {
        stored = new FileRange(in, 0, 0, piece);
        return stored;
      }
    }
    stored = range;
    if (codec == null) {
      return range;
    }
    decoded = Codecs.decompress(range, codec);
    return decoded;
  }

  private FileRange ownedRange(FSDataInputStream in, Piece piece) throws IOException {
    return piece.isWholeFile()
        ? new FileRange(in, 0, piece.fileLength, piece)
        : RecordBoundaries.owned(in, piece, delimiter);
  }

  private @Nullable Callable<FileRange> fetch(Piece piece) throws IOException {
    if (!piece.isWholeFile() && codecs.forFile(piece.path) != null) {
      return null;
    }
    // Found on the task's thread, so that it acts as the job's user.
    FileSystem fs = fileSystem(piece);
    return () -> {
      try (FSDataInputStream in = openRemote(fs, piece)) {
        return ownedRange(in, piece).preload();
      }
    };
  }

  /** With a buffer no larger than the piece, so that a sample's windows read little else. */
  private static FSDataInputStream openRemote(FileSystem fs, Piece piece) throws IOException {
    return fs.open(
        new Path(piece.path), (int) Math.max(4 * Sizes.KB, Math.min(64 * Sizes.KB, piece.length)));
  }

  private FileSystem fileSystem(Piece piece) throws IOException {
    String root =
        piece.path.substring(0, Math.max(0, piece.path.indexOf('/', piece.path.indexOf(':') + 3)));
    FileSystem fs = fileSystems.get(root);
    if (fs == null) {
      fs = new Path(piece.path).getFileSystem(conf);
      fileSystems.put(root, fs);
    }
    return fs;
  }

  /** Where the piece's first record starts in its file. */
  public long offset() {
    return requireNonNull(stored).from;
  }

  public float progress() {
    return stored == null ? 0 : stored.progress();
  }

  public void closePiece() throws IOException {
    Closeable outermost = decoded != null ? decoded : file;
    decoded = null;
    file = null;
    if (outermost != null) {
      outermost.close();
    }
  }

  @Override
  public void close() throws IOException {
    readAhead.close();
    closePiece();
  }
}
