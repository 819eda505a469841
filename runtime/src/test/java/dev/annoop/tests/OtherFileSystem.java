package dev.annoop.tests;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * The local disk under the scheme {@code other}, which Annoop treats as remote. Counts what is
 * read.
 */
public class OtherFileSystem extends RawLocalFileSystem {
  public static final String OPTION = "-Dfs.other.impl=" + OtherFileSystem.class.getName();
  public static final AtomicInteger OPENED = new AtomicInteger();

  @Override
  public URI getUri() {
    return URI.create("other:///");
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    OPENED.incrementAndGet();
    return super.open(path, bufferSize);
  }

  /** The local disk's own status cannot find its mode under another scheme. */
  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus real = super.getFileStatus(path);
    return new FileStatus(
        real.getLen(),
        real.isDirectory(),
        1,
        real.getBlockSize(),
        real.getModificationTime(),
        real.getPath());
  }

  public static long bytesRead() {
    return FileSystem.getGlobalStorageStatistics().get("other").getLong("bytesRead");
  }
}
