package dev.annoop.harness;

import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local disk under a subclass's own scheme, which Annoop treats as remote. */
public abstract class RemoteDisk extends RawLocalFileSystem {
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
}
