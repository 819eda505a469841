package dev.annoop.runtime.internal.checkpoint;

import dev.annoop.runtime.internal.compression.Archive;
import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.compression.Packaging;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.input.bytes.RemoteStream;
import dev.annoop.runtime.internal.input.bytes.StoreFailure;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.MergeLog;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Computes the {@link Fingerprint}s of files: on the client, or in the task that merges them away.
 */
public final class Fingerprinter {
  /** How a file's decompressed bytes stand to those of a plain file that was read. */
  enum Match {
    EQUAL,
    LONGER,
    OTHER
  }

  private static final int WINDOW = 16 * 1024;
  private static final int WHOLE = 3 * WINDOW;
  private static final int DIGEST_BYTES = 12;
  private static final int THREADS = 16;
  private static final int MOST_MEMBERS = 8;
  private static final int GZIP_TIME_AT = 4;

  /** Whether each file starts with a line that is no record. */
  final boolean hasHeaders;

  /** Whether the job would read a member of an archive, if it were unpacked beside that. */
  private final BiPredicate<ListedFile, String> wantsUnpacked;

  final Configuration conf;
  private final Codecs codecs;
  private final Map<String, FileSystem> fileSystems = new ConcurrentHashMap<>();

  public Fingerprinter(Configuration conf) {
    this(false, (archive, member) -> true, conf);
  }

  Fingerprinter(
      boolean hasHeaders, BiPredicate<ListedFile, String> wantsUnpacked, Configuration conf) {
    this.wantsUnpacked = wantsUnpacked;
    this.hasHeaders = hasHeaders;
    this.conf = conf;
    this.codecs = new Codecs(conf, false);
  }

  /** The suffix of the file's codec, or nothing. */
  String codecSuffix(String path) {
    Codec codec = codecs.forFile(path);
    return codec == null ? "" : codec.suffix;
  }

  FileSystem fileSystem(String path) throws IOException {
    Path file = new Path(path);
    String root = file.toUri().getScheme() + "://" + file.toUri().getAuthority();
    FileSystem fs = fileSystems.get(root);
    if (fs == null) {
      fs = file.getFileSystem(conf);
      fileSystems.put(root, fs);
    }
    return fs;
  }

  /**
   * Has none for a file that is empty or unreadable, or that an earlier version has merged away.
   *
   * @param searchesArchives whether a known start is looked for among all members
   */
  Map<ListedFile, Fingerprint> of(
      List<ListedFile> files, LongPredicate known, boolean searchesArchives) throws IOException {
    Map<ListedFile, Fingerprint> prints = new ConcurrentHashMap<>();
    List<Futures.Work> remote = new ArrayList<>();
    for (ListedFile file : files) {
      if (!file.digest.isEmpty()) {
        // The size of compressed text leaves out its header.
        prints.put(
            file, new Fingerprint(file, Math.max(file.length, file.size + WINDOW) <= WHOLE, known));
      }
      if (file.isOrigin || file.length == 0) {
        continue;
      }
      Futures.Work reading =
          () ->
              of(
                      file.path,
                      file.length,
                      known,
                      searchesArchives,
                      member -> wantsUnpacked.test(file, member))
                  .ifPresent(print -> prints.put(file, print));
      if (UserPaths.isLocal(file.path)) {
        reading.run();
      } else {
        // It is found on this thread, so that it acts as the submitting user.
        fileSystem(file.path);
        remote.add(reading);
      }
    }
    Futures.runAll(remote, THREADS);
    return prints;
  }

  Optional<Fingerprint> of(ReadLog.Entry entry) throws IOException {
    return of(entry.path, entry.length, start -> false, false, member -> true);
  }

  private Optional<Fingerprint> of(
      String path, long length, LongPredicate known, boolean searchesAll, Predicate<String> wanted)
      throws IOException {
    try (FSDataInputStream stored = open(path, length)) {
      Fingerprint own = of(stored, path, length, known);
      return Optional.ofNullable(
          own != null && isArchive(path)
              ? startingInside(path, length, own, known, searchesAll, wanted)
              : own);
    } catch (IOException e) {
      throwIfOfStore(e);
      return Optional.empty();
    }
  }

  /** Notes what a follower will need to know a file by, once it is gone. */
  public MergeLog.Origin describe(MergeLog.Origin origin, StoredFile file) throws IOException {
    file.in.seek(0);
    Fingerprint print = of(file.in, file.path, file.length, start -> false);
    return print == null ? origin : origin.withContent(print.start, print.digest);
  }

  private @Nullable Fingerprint of(
      FSDataInputStream stored, String path, long length, LongPredicate known) throws IOException {
    Codec codec = codecs.isBeyondClient(path) ? null : codecs.forFile(path);
    byte[] bytes = new byte[(int) (codec == null ? Math.min(length, WHOLE + 1) : WHOLE + 1)];
    try (InputStream in = codec == null ? stored : codec.open(stored)) {
      int count = Streams.fill(in, bytes, 0);
      boolean whole = count <= WHOLE;
      String digest =
          whole ? digest(new ByteArrayInputStream(bytes), count) : digest(stored, length);
      return count == 0 ? null : new Fingerprint(bytes, count, digest, whole, known);
    }
  }

  boolean isArchive(String path) {
    return Packaging.of(path, codecs).isArchive();
  }

  /** Whether its start is of more than a header. */
  boolean showsRows(Fingerprint print) {
    return !hasHeaders || print.hasSecondLine;
  }

  /**
   * Gives an archive the start of a member with rows, so that packing or unpacking that file is
   * noticed. It is the first that the job would want as a file, unless all are searched and another
   * is known.
   */
  private Fingerprint startingInside(
      String path,
      long length,
      Fingerprint archive,
      LongPredicate known,
      boolean searchesAll,
      Predicate<String> wanted)
      throws IOException {
    byte[] bytes = new byte[Fingerprint.START_BYTES + 1];
    Fingerprint first = archive;
    boolean isWanted = false;
    try (InputStream stored = open(path, length);
        Archive members = Archive.open(path, stored, codecs, Heap.ofThisProcess())) {
      Archive.Member member;
      for (int tried = 0;
          (searchesAll || (!isWanted && tried < MOST_MEMBERS)) && (member = members.next()) != null;
          tried++) {
        Codec codec = codecs.forFile(member.name);
        try (InputStream in = codec == null ? members.content() : codec.open(members.content())) {
          int count = Streams.fill(in, bytes, 0);
          Fingerprint print = new Fingerprint(bytes, count, archive.digest, archive.isWhole, known);
          if (count > 0 && showsRows(print)) {
            if (known.test(print.start)) {
              return print;
            }
            if (!isWanted) {
              isWanted = wanted.test(member.name);
              first = isWanted || first == archive ? print : first;
            }
          }
        }
      }
    } catch (IOException e) {
      throwIfOfStore(e);
    }
    return first;
  }

  /**
   * False for a gzip file whose header has this time, or none, as when a program has streamed it.
   */
  boolean tellsOfAnotherTime(ListedFile file, long time) throws IOException {
    if (file.isOrigin || !codecSuffix(file.path).equals(".gz")) {
      return true;
    }
    try (FSDataInputStream in = open(file.path, file.length)) {
      in.seek(GZIP_TIME_AT);
      long seconds = Integer.toUnsignedLong(Integer.reverseBytes(in.readInt()));
      return seconds != 0 && seconds != time / 1000;
    }
  }

  /** A compressed file is decompressed as far as the plain one went. */
  Match compare(ListedFile file, long plainLength, String plainDigest) throws IOException {
    Codec codec = codecs.forFile(file.path);
    try (FSDataInputStream stored = open(file.path, file.length);
        InputStream in = codec == null ? stored : codec.open(stored)) {
      if (!digest(in, plainLength).equals(plainDigest)) {
        return Match.OTHER;
      }
      return in.read() < 0 ? Match.EQUAL : Match.LONGER;
    } catch (IOException e) {
      throwIfOfStore(e);
      return Match.OTHER;
    }
  }

  /** What is wrong with the file itself is left for the job to report, or to skip. */
  private static void throwIfOfStore(IOException failure) throws IOException {
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (StoreFailure.is(link)) {
        throw failure;
      }
    }
  }

  private FSDataInputStream open(String path, long length) throws IOException {
    return UserPaths.isLocal(path)
        ? LocalDisk.read(UserPaths.toFile(path), conf)
        : RemoteStream.open(fileSystem(path), Piece.whole(path, length));
  }

  /** Of the first {@code length} bytes of a stream, which it leaves just after them. */
  private static String digest(InputStream in, long length) throws IOException {
    MessageDigest sha = DigestUtils.getSha256Digest();
    sha.update(ByteBuffer.allocate(Long.BYTES).putLong(length).array());
    byte[] window = new byte[length <= WHOLE ? (int) length : WINDOW];
    long[] offsets =
        length <= WHOLE ? new long[] {0} : new long[] {0, (length - WINDOW) / 2, length - WINDOW};
    long at = 0;
    for (long offset : offsets) {
      if (in instanceof FSDataInputStream) {
        ((FSDataInputStream) in).seek(offset);
      } else {
        IOUtils.skipFully(in, offset - at);
      }
      IOUtils.readFully(in, window, 0, window.length);
      sha.update(window);
      at = offset + window.length;
    }
    return Base64.getEncoder().encodeToString(Arrays.copyOf(sha.digest(), DIGEST_BYTES));
  }

  /** A path that stays the same when its file is finished or compressed. */
  String stem(String path) {
    String finished = FileNames.withoutUnfinished(path);
    return finished.substring(0, finished.length() - codecSuffix(finished).length());
  }
}
