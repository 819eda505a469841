package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import java.io.Closeable;
import java.io.IOException;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A run's private folder in the encryption zone of its output, if that has one. What the run keeps
 * for its tasks goes there, so that it is not stored in the clear.
 */
public final class ZoneFolder implements Closeable {
  /** Object stores call every file encrypted. */
  private static final Pattern HAS_ZONES = Pattern.compile("hdfs|s?webhdfs|viewfs");

  private final Configuration conf;

  /** It is null once its zone has been looked up. */
  private @Nullable Path output;

  private @Nullable Path folder;
  private boolean leftToJob;

  ZoneFolder(Configuration conf) {
    this.conf = conf;
  }

  /** Names the run's output, which is null unless it is a folder. */
  public void locate(@Nullable Path runsOutput) {
    output = runsOutput;
  }

  public static boolean isInZone(Path path, Configuration conf) throws IOException {
    return encryptedAncestor(path, conf) != null;
  }

  /** Returns the nearest ancestor that exists, or null outside a zone. */
  private static @Nullable Path encryptedAncestor(Path path, Configuration conf)
      throws IOException {
    if (!HAS_ZONES.matcher(path.toUri().getScheme()).matches()) {
      return null;
    }
    FileSystem fs = path.getFileSystem(conf);
    Path nearest = path;
    while (!nearest.isRoot() && !fs.exists(nearest)) {
      nearest = nearest.getParent();
    }
    return fs.getFileStatus(nearest).isEncrypted() ? nearest : null;
  }

  /** Creates the folder under the output's nearest existing ancestor. Null outside a zone. */
  public @Nullable Path path() throws IOException {
    Path nearest = output == null ? null : encryptedAncestor(output, conf);
    output = null;
    if (nearest != null) {
      folder = new Path(nearest, FileNames.SCRATCH_PREFIX + UUID.randomUUID());
      FileSystem.mkdirs(folder.getFileSystem(conf), folder, FileOps.PRIVATE);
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
