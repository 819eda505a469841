package dev.annoop.testjobs;

import java.net.URI;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** A listing of a million files without data, 1,000 to a folder. */
public final class EndlessFolder extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("endless:///");
  }

  @Override
  public FileStatus getFileStatus(Path path) {
    return new FileStatus(0, path.depth() < 2, 1, 1 << 20, 0, path);
  }

  @Override
  public FileStatus[] listStatus(Path folder) {
    return IntStream.range(0, 1000)
        .mapToObj(i -> getFileStatus(new Path(folder, "a-name-of-the-length-that-logs-have-" + i)))
        .toArray(FileStatus[]::new);
  }
}
