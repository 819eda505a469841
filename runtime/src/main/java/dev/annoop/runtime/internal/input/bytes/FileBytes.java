package dev.annoop.runtime.internal.input.bytes;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.compression.Archive;
import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.compression.Packaging;
import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Opens pieces of files on any file system, compressed or not, and the members of archives. */
public final class FileBytes implements PieceBytes {
  private final Configuration conf;
  private final Codecs codecs;
  private final boolean decompress;
  private final byte[] delimiter;
  private final ReadAhead readAhead;
  private final Map<String, FileSystem> fileSystems = new HashMap<>();
  private @Nullable Archive archive;
  private @Nullable Closeable file;
  private @Nullable Closeable decoded;
  private @Nullable FileRange stored;
  private long offset;

  /** The delimiter matters for chunks; empty stands for line ends. */
  public FileBytes(Configuration conf, List<Piece> pieces, byte[] delimiter, boolean decompress) {
    this.conf = conf;
    this.codecs = new Codecs(conf, true);
    this.decompress = decompress;
    this.delimiter = delimiter;
    this.readAhead = new ReadAhead(pieces, this::fetch);
  }

  public Packaging packaging(Piece piece) {
    return Packaging.of(piece.path, codecs);
  }

  /** Whether a listed file stands for its members. Refuses a kind that Annoop does not read. */
  public boolean isArchive(Piece piece) throws Refusal {
    if (packaging(piece) == Packaging.UNKNOWN) {
      throw new Refusal(Packaging.unknown(piece.path));
    }
    return packaging(piece).isArchive();
  }

  @Override
  public boolean isStreamed(Piece piece) {
    return FileFacts.of(piece).isMember() || codec(piece) != null;
  }

  private @Nullable Codec codec(Piece piece) {
    return decompress && (piece.fileLength > 0 || FileFacts.of(piece).isMember())
        ? codecs.forFile(piece.path)
        : null;
  }

  /** A member must be the current one of its archive. */
  @Override
  public InputStream open(Piece piece) throws IOException {
    InputStream in = openPlain(piece);
    long[] gaps = FileFacts.of(piece).textGaps();
    return gaps.length > 0 ? new GapStream(in, gaps) : in;
  }

  private InputStream openPlain(Piece piece) throws IOException {
    Codec codec = codec(piece);
    offset = 0;
    InputStream in =
        FileFacts.of(piece).isMember()
            ? requireNonNull(archive).content()
            : openStored(piece, codec);
    if (codec == null || (codec.isBzip2() && !piece.isWholeFile()) || piece.start > 0) {
      return in;
    }
    // A member's length may be known only afterwards, and an empty file is empty under any suffix.
    PushbackInputStream start = new PushbackInputStream(in);
    int first = start.read();
    if (first < 0) {
      return start;
    }
    start.unread(first);
    InputStream plain = codec.open(start);
    decoded = plain;
    return plain;
  }

  /** Opens an archive, for as long as its members are read. */
  public Archive openArchive(Piece piece, Heap heap) throws IOException {
    InputStream in = openStored(piece, null);
    Closeable whole = file;
    file = null;
    try {
      archive = Archive.open(piece.path, in, codecs, heap);
    } catch (IOException e) {
      IOUtils.closeStream(whole);
      throw e;
    }

    return archive;
  }

  @Override
  public InputStream openAt(Piece piece, long from) throws IOException {
    closePiece();
    stored = new FileRange(openFile(piece), from, piece.fileLength, piece);
    return stored;
  }

  @Override
  public FSDataInputStream openFile(Piece piece) throws IOException {
    stored = null;
    FSDataInputStream in =
        UserPaths.isLocal(piece.path)
            ? LocalDisk.read(UserPaths.toFile(piece.path), conf)
            : RemoteStream.open(fileSystem(piece), piece);
    file = in;
    return in;
  }

  private InputStream openStored(Piece piece, @Nullable Codec codec) throws IOException {
    stored = null;
    ReadAhead.Fetched fetched = readAhead.take(piece);
    if (fetched != null) {
      offset = fetched.offset;
      return new ByteArrayInputStream(fetched.bytes);
    }
    FSDataInputStream in = openFile(piece);
    if (codec == null && !piece.isWholeFile()) {
      OwnedRecords owned = new OwnedRecords(in, piece, delimiter);
      stored = owned.stored;
      offset = owned.from;
      return owned;
    }
    if (codec != null && codec.isBzip2() && !piece.isWholeFile()) {
      Bzip2Chunk chunk = new Bzip2Chunk(in, piece);
      stored = chunk.blocks;
      offset = stored.from;
      return chunk.lines();
    }
    // A client that lacks a codec cuts its files as if they were plain. The first chunk reads all.
    stored = new FileRange(in, 0, piece.start == 0 ? piece.fileLength : 0, piece);
    return stored;
  }

  private @Nullable Callable<ReadAhead.@Nullable Fetched> fetch(Piece piece) throws IOException {
    if (!piece.isWholeFile() && codec(piece) != null) {
      return null;
    }
    // The file system is found on the task's thread, so that it acts as the job's user.
    FileSystem fs = fileSystem(piece);
    return () -> {
      try (FSDataInputStream in = RemoteStream.open(fs, piece)) {
        OwnedRecords owned = new OwnedRecords(in, piece, delimiter);
        return ReadAhead.Fetched.of(owned, owned.from, piece);
      }
    };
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

  @Override
  public long offset() {
    return offset;
  }

  /** How much has been read of the current file, or of the archive that holds it. */
  public float progress() {
    return stored == null ? 0 : stored.progress();
  }

  @Override
  public void closePiece() throws IOException {
    Closeable outermost = decoded != null ? decoded : file;
    decoded = null;
    file = null;
    if (outermost != null) {
      outermost.close();
    }
  }

  public void closeArchive() throws IOException {
    Archive open = archive;
    archive = null;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public void close() throws IOException {
    readAhead.close();
    closePiece();
    closeArchive();
  }
}
