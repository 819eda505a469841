package dev.annoop.runtime.internal.client;

import dev.annoop.runtime.internal.model.Destination;
import java.io.Closeable;
import java.io.IOException;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * A run's private folder in the encryption zone of its output, if that has one. What the run keeps
 * for its tasks goes there, so that it is not stored in the clear.
 */
final class ZoneFolder implements Closeable {
  /** Object stores call every file encrypted. */
  private static final Pattern HAS_ZONES = Pattern.compile("hdfs|s?webhdfs|viewfs");

  private final Configuration conf;

  /** Null once it has been looked at. */
  private @Nullable Path output;

  private @Nullable Path folder;
  private boolean leftToJob;

  ZoneFolder(Configuration conf) {
    this.conf = conf;
  }

  public void locate(Path runsOutput) {
    output = HAS_ZONES.matcher(runsOutput.toUri().getScheme()).matches() ? runsOutput : null;
  }

  /** Creates the folder under the output's nearest existing ancestor. Null outside a zone. */
  public @Nullable Path path() throws IOException {
    Path nearest = output;
    output = null;
    if (nearest != null) {
      FileSystem fs = nearest.getFileSystem(conf);
      while (!nearest.isRoot() && !fs.exists(nearest)) {
        nearest = nearest.getParent();
      }
      if (fs.getFileStatus(nearest).isEncrypted()) {
        folder = new Path(nearest, Destination.SCRATCH_PREFIX + UUID.randomUUID());
        FileSystem.mkdirs(fs, folder, new FsPermission((short) 0700));
      }
    }
    return folder;
  }

  /** Says that a detached job will remove the folder. */
  public void leaveToJob() {
    leftToJob = true;
  }

  @Override
  public void close() throws IOException {
    if (folder != null && !leftToJob) {
      folder.getFileSystem(conf).delete(folder, true);
    }
  }
}
