package dev.annoop.benchmarks.jobs;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local disk under the scheme {@code slow}, with an object store's 20 ms for each open. */
public final class SlowFileSystem extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("slow:///");
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    try {
      Thread.sleep(20);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
    return super.open(path, bufferSize);
  }

  /** Without the local disk's fork for each file's permissions, which a store does not have. */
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
