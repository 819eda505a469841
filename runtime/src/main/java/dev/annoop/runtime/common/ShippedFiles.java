package dev.annoop.runtime.common;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/**
 * Gets files to tasks under a name. A cluster uses the distributed cache. Local tasks read the
 * run's own copy, because the local runner links cached files into a working folder that jobs
 * share.
 */
public final class ShippedFiles {
  private ShippedFiles() {}

  /** Whether the distributed cache, which keeps comma-separated URIs, can hold this path. */
  public static boolean isCacheable(Path path) {
    return path.toUri().getPath().matches("[A-Za-z0-9._/=-]*");
  }

  /** Ships a file that is in the run's local workspace, or that every node can read. */
  public static void ship(Job job, String name, Path file, boolean archive, Workspace workspace)
      throws IOException {
    Configuration conf = job.getConfiguration();
    if (Runner.isLocal(conf)) {
      ConfText.set(conf, Keys.SHIPPED_PREFIX + name, UserPaths.display(file));
      return;
    }
    String link =
        "annoop-" + conf.getPropsWithPrefix(Keys.SHIPPED_PREFIX).size() + "-" + file.getName();
    Path cached = file;
    if (UserPaths.isLocal(file.toString())) {
      cached = new Path(workspace.shared(), link);
      cached.getFileSystem(conf).copyFromLocalFile(file, cached);
    }
    URI uri = URI.create(cached.toUri().toASCIIString().replace(",", "%2C") + "#" + link);
    if (archive) {
      job.addCacheArchive(uri);
    } else {
      job.addCacheFile(uri);
    }
    ConfText.set(conf, Keys.SHIPPED_PREFIX + name, link);
  }

  /** In a task, the file that was shipped under this name, if any. */
  public static @Nullable File find(Configuration conf, String name) {
    String path = ConfText.get(conf, Keys.SHIPPED_PREFIX + name);
    return path == null ? null : new File(path).getAbsoluteFile();
  }
}
