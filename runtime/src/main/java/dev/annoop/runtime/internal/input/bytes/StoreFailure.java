package dev.annoop.runtime.internal.input.bytes;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.ChecksumException;

/** A remote file system has failed, which says nothing of the file that was being read. */
public final class StoreFailure extends IOException {
  private static final long serialVersionUID = 1L;

  private static final Pattern OF_STORES =
      Pattern.compile("org\\.apache\\.hadoop\\.(ipc|hdfs|net|security|fs\\.(s3a|azure\\w*))\\..*");

  private StoreFailure(Exception cause) {
    super(cause.toString(), cause);
  }

  /** Wraps what a file system has thrown, unless the file itself is at fault. */
  static IOException unlessOfFile(Exception failure) {
    return failure instanceof IOException && isOfFile(failure)
        ? (IOException) failure
        : new StoreFailure(failure);
  }

  /** Also knows a store's failure by its class, for formats that open their files themselves. */
  public static boolean is(Throwable failure) {
    return failure instanceof StoreFailure
        || failure instanceof SocketException
        || failure instanceof UnknownHostException
        || (OF_STORES.matcher(failure.getClass().getName()).matches() && !isOfFile(failure));
  }

  /** Whether the file is gone, forbidden or corrupt. */
  private static boolean isOfFile(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    return failure instanceof FileNotFoundException
        || failure instanceof NoSuchFileException
        || failure instanceof AccessDeniedException
        || failure instanceof ChecksumException
        || message.startsWith("Permission denied");
  }
}
