package dev.annoop.runtime.internal.input;

import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.bytes.StoreFailure;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.MemoryLimitException;

/** Finds bad files. Each is read through with no mapper, since it counts whole or not at all. */
final class BadFileScan {
  /** Hadoop and the JDK have no exception classes for these failures of the machine. */
  private static final Pattern OF_THIS_MACHINE =
      Pattern.compile("native.* library not available|native-lzo|\\(Too many open files");

  private final PieceOpener opener;
  private final Configuration conf;
  private final Map<Integer, Exception> badMembers = new HashMap<>();

  BadFileScan(PieceOpener opener, Configuration conf) {
    this.opener = opener;
    this.conf = conf;
  }

  /** Returns what is wrong with a file or a whole archive. Any other failure is thrown. */
  @Nullable Exception faultOf(Piece piece) throws IOException, InterruptedException {
    badMembers.clear();
    try {
      if (FileFacts.of(piece).isArchive()) {
        readMembers(piece);
      } else {
        read(piece, null);
      }
      return null;
    } catch (IOException | RuntimeException e) {
      if (isFilesFault(e) || hasLostBlock(piece, e)) {
        return e;
      }
      throw e;
    }
  }

  /** Returns what was wrong with this member, counted from 1, of the archive scanned last. */
  @Nullable Exception faultOfMember(int count) {
    return badMembers.remove(count);
  }

  private void read(Piece piece, @Nullable String problem)
      throws IOException, InterruptedException {
    try {
      opener.open(piece, problem);
      for (boolean more = true; more; ) {
        try {
          more = opener.records.next();
        } catch (MalformedRecord e) {
          // The limit on bad records judges these.
        }
        opener.keepAlive();
      }
    } finally {
      opener.closePiece();
    }
  }

  private void readMembers(Piece piece) throws IOException, InterruptedException {
    try {
      PieceOpener.Members archive = opener.members(piece);
      for (Piece member = archive.next(); member != null; member = archive.next()) {
        try {
          read(member, archive.problem);
        } catch (IOException | RuntimeException e) {
          if (!isFilesFault(e)) {
            throw e;
          }
          // The trace is dropped, since an archive may hold many bad members.
          e.setStackTrace(new StackTraceElement[0]);
          badMembers.put(archive.count, e);
        }
      }
    } finally {
      opener.bytes.closeArchive();
    }
  }

  /** Whether the fault lies with the file, and not with the job, its limits or the file system. */
  private static boolean isFilesFault(Throwable failure) {
    return !anyCause(
        failure,
        link ->
            link instanceof FatalException
                || link instanceof InterruptedIOException
                || link instanceof InterruptedException
                || StoreFailure.is(link)
                || isOfThisMachine(link));
  }

  /** Whether this machine lacks a class, a library, memory or file handles. */
  private static boolean isOfThisMachine(Throwable failure) {
    return failure instanceof OutOfMemoryError
        || failure instanceof LinkageError
        || failure instanceof ClassNotFoundException
        || failure instanceof MemoryLimitException
        || OF_THIS_MACHINE.matcher(String.valueOf(failure.getMessage())).find();
  }

  /** HDFS throws the same for DataNodes that are out of reach, so only its NameNode can tell. */
  private boolean hasLostBlock(Piece piece, Throwable failure) throws IOException {
    if (anyCause(failure, link -> link.getClass().getName().endsWith(".BlockMissingException"))) {
      Path file = new Path(piece.path);
      for (BlockLocation block :
          file.getFileSystem(conf).getFileBlockLocations(file, 0, piece.fileLength)) {
        if (block.isCorrupt() || block.getHosts().length == 0) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean anyCause(@Nullable Throwable failure, Predicate<Throwable> test) {
    return failure != null && (test.test(failure) || anyCause(failure.getCause(), test));
  }
}
