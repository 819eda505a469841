package dev.annoop.testjobs;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** In a reduce task, the first local disk that fetched map output goes to takes no bytes. */
public final class FailingDisk extends LocalFileSystem {
  private static final AtomicReference<Path> FAILED = new AtomicReference<>();

  public FailingDisk() {
    super(new Raw());
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    protected OutputStream createOutputStreamWithMode(Path file, boolean append, FsPermission mode)
        throws IOException {
      if (!file.getName().matches("annoop-.*\\.out")
          || !FAILED
              .updateAndGet(first -> first == null ? file.getParent() : first)
              .equals(file.getParent())) {
        return super.createOutputStreamWithMode(file, append, mode);
      }
      return new FilterOutputStream(super.createOutputStreamWithMode(file, append, mode)) {
        @Override
        public void write(int b) throws IOException {
          throw new IOException("Input/output error");
        }
      };
    }
  }
}
