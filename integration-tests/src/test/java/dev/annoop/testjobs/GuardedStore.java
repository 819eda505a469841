package dev.annoop.testjobs;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * The local disk as a store that, like one whose credentials come by {@code -D}, only the job can
 * reach.
 */
public final class GuardedStore extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("guarded:///");
  }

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
}
