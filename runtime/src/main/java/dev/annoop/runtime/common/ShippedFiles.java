package dev.annoop.runtime.common;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.ClassUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gets files to tasks under a name. A cluster uses the distributed cache. Local tasks read the
 * run's own copy, because the local runner links cached files into a working folder that jobs
 * share.
 */
public final class ShippedFiles {
  private ShippedFiles() {}

  /**
   * Whether every node can fetch this file where it is. YARN knows none of the job's settings, such
   * as a store's credentials, and the distributed cache keeps comma-separated URIs.
   */
  public static boolean isCacheable(Path path, Configuration conf) throws IOException {
    return !UserPaths.isLocal(path.toString())
        && FileUtil.compareFs(path.getFileSystem(conf), FileSystem.get(conf))
        && path.toUri().getPath().matches("[A-Za-z0-9._/=-]*");
  }

  /** Ships a file that is in the run's local workspace, or that every node can read. */
  public static void ship(Job job, String name, Path file, boolean archive) throws IOException {
    Configuration conf = job.getConfiguration();
    if (Runner.isLocal(conf)) {
      ConfText.set(conf, Keys.SHIPPED_PREFIX + name, UserPaths.display(file));
      return;
    }
    String link =
        "annoop-" + conf.getPropsWithPrefix(Keys.SHIPPED_PREFIX).size() + "-" + file.getName();
    Path source = file;
    if (UserPaths.isLocal(file.toString())) {
      // Hadoop copies it to the job's staging folder, under a name that must be its own there.
      File copy = UserPaths.toFile(file.toString());
      source =
          UserPaths.fromFile(
              Files.move(copy.toPath(), copy.toPath().resolveSibling(link)).toFile());
    }
    append(conf, archive ? "tmparchives" : "tmpfiles", source, "#" + link);
    ConfText.set(conf, Keys.SHIPPED_PREFIX + name, link);
  }

  /** Puts the jar of this class on the tasks' class path, unless the job brings it already. */
  public static void shipJarOf(Class<?> type, Job job) {
    String jar = ClassUtil.findContainingJar(type);
    Configuration conf = job.getConfiguration();
    if (jar != null
        && !jar.equals(job.getJar())
        && conf.getStringCollection("tmpjars").stream()
            .noneMatch(other -> other.endsWith("/" + new File(jar).getName()))) {
      append(conf, "tmpjars", UserPaths.fromFile(new File(jar)), "");
    }
  }

  private static void append(Configuration conf, String key, Path file, String fragment) {
    List<String> uris = new ArrayList<>(conf.getStringCollection(key));
    uris.add(file.toUri().toASCIIString().replace(",", "%2C") + fragment);
    conf.set(key, String.join(",", uris));
  }

  /** In a task, the file that was shipped under this name, if any. */
  public static @Nullable File find(Configuration conf, String name) {
    String path = ConfText.get(conf, Keys.SHIPPED_PREFIX + name);
    return path == null ? null : new File(path).getAbsoluteFile();
  }
}
