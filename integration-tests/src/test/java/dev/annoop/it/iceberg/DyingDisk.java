package dev.annoop.it.iceberg;

import dev.annoop.harness.RemoteDisk;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk as a store that renames atomically, as HDFS does. A run that is to die does so
 * just before or just after one change, and then neither changes nor reads anything.
 */
public final class DyingDisk extends RemoteDisk {
  /** The name is one of those that Annoop trusts with a table that has no catalog. */
  static final String SCHEME = "webhdfs";

  static final AtomicInteger STEPS_LEFT = new AtomicInteger(Integer.MAX_VALUE);

  private interface Change<T> {
    T make() throws IOException;
  }

  static Configuration conf() {
    Configuration conf = new Configuration();
    conf.set("fs." + SCHEME + ".impl", DyingDisk.class.getName());
    conf.setBoolean("fs." + SCHEME + ".impl.disable.cache", true);
    return conf;
  }

  static void step() throws IOException {
    if (STEPS_LEFT.decrementAndGet() <= 0) {
      throw new IOException("dead");
    }
  }

  private static <T> T between(Change<T> change) throws IOException {
    step();
    T result = change.make();
    step();
    return result;
  }

  @Override
  public URI getUri() {
    return URI.create(SCHEME + ":///");
  }

  @Override
  public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
    if (STEPS_LEFT.get() <= 0) {
      throw new IOException("dead");
    }
    return super.getFileStatus(path);
  }

  @Override
  protected OutputStream createOutputStreamWithMode(
      org.apache.hadoop.fs.Path path, boolean append, FsPermission permission) throws IOException {
    return between(() -> super.createOutputStreamWithMode(path, append, permission));
  }

  @Override
  public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
      throws IOException {
    return between(() -> !exists(to) && super.rename(from, to));
  }

  @Override
  public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
    return exists(path) && between(() -> super.delete(path, recursive));
  }

  @Override
  public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
}
