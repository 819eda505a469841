package dev.annoop.testjobs;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/** As {@link DyingHdfs}. S3A is not on the tests' own class path, so it is wrapped. */
public final class DyingS3 extends FilterFileSystem {
  public DyingS3() throws ReflectiveOperationException {
    super(
        Class.forName("org.apache.hadoop.fs.s3a.S3AFileSystem")
            .asSubclass(FileSystem.class)
            .getConstructor()
            .newInstance());
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    DyingHdfs.dieAt("rename " + from, getConf());
    return super.rename(from, to);
  }

  @Override
  @SuppressWarnings(
      "deprecation") // Publishing calls it, since it fails where the other returns false.
  protected void rename(Path from, Path to, Options.Rename... options) throws IOException {
    DyingHdfs.dieAt("rename " + from, getConf());
    super.rename(from, to, options);
  }
}
