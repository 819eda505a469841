package dev.annoop.runtime.common;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.jspecify.annotations.Nullable;

/** One run's scratch folders. Each is made on first use, and all are gone when the run ends. */
public final class Workspace implements Closeable {
  private static final FsPermission PRIVATE = new FsPermission((short) 0700);

  private final Configuration conf;
  private final List<File> localFolders = new ArrayList<>();
  private final List<Runnable> atEnd = new ArrayList<>();
  private @Nullable File local;
  private @Nullable Path staging;

  public Workspace(Configuration conf) {
    this.conf = conf;
  }

  /** A private folder on this machine. */
  public File local() throws IOException {
    if (local == null) {
      local = localIn(System.getProperty("java.io.tmpdir"));
    }
    return local;
  }

  /** A new private folder in a given folder of this machine. */
  public File localIn(String parent) throws IOException {
    File folder =
        Files.createTempDirectory(Files.createDirectories(Paths.get(parent)), "annoop-")
            .toFile()
            .getAbsoluteFile();
    localFolders.add(folder);
    return folder;
  }

  /** A private folder that tasks can write to: on a cluster, in the user's staging folder. */
  public Path shared() throws IOException, InterruptedException {
    if (Runner.isLocal(conf)) {
      return UserPaths.fromFile(local());
    }
    if (staging == null) {
      Cluster cluster = new Cluster(conf);
      try {
        Path area = JobSubmissionFiles.getStagingDir(cluster, conf);
        staging =
            area.getFileSystem(conf).makeQualified(new Path(area, "annoop-" + UUID.randomUUID()));
        staging.getFileSystem(conf).mkdirs(staging, PRIVATE);
      } finally {
        cluster.close();
      }
    }
    return staging;
  }

  public void atEnd(Runnable step) {
    atEnd.add(step);
  }

  @Override
  public void close() throws IOException {
    atEnd.forEach(Runnable::run);
    localFolders.forEach(folder -> FileUtil.fullyDelete(folder, true));
    if (staging != null) {
      staging.getFileSystem(conf).delete(staging, true);
    }
  }
}
