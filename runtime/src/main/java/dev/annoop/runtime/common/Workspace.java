package dev.annoop.runtime.common;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** One run's scratch folders. Each is made on first use, and all are gone when the run ends. */
public final class Workspace implements Closeable {
  private static final FsPermission PRIVATE = new FsPermission((short) 0700);

  private final Configuration conf;
  private final Path output;
  private final List<File> localFolders = new ArrayList<>();
  private @Nullable File local;
  private @Nullable Path besideOutput;

  public Workspace(Configuration conf, Path output) {
    this.conf = conf;
    this.output = output;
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

  /** A hidden folder from which a rename reaches the output. */
  public Path besideOutput() throws IOException {
    if (besideOutput == null) {
      FileSystem fs = output.getFileSystem(conf);
      Path parent = output.getParent();
      while (!parent.isRoot() && !fs.exists(parent)) {
        parent = parent.getParent();
      }
      Path folder = new Path(parent, "_annoop-" + Long.toHexString(new SecureRandom().nextLong()));
      if (!fs.mkdirs(folder)) {
        throw new Refusal("Cannot write to " + UserPaths.display(parent) + ".");
      }
      besideOutput = folder;
    }
    return besideOutput;
  }

  /** A private folder that tasks can reach. */
  public Path shared() throws IOException {
    if (Runner.isLocal(conf)) {
      return UserPaths.fromFile(local());
    }
    Path folder = new Path(besideOutput(), "work");
    folder.getFileSystem(conf).mkdirs(folder, PRIVATE);
    return folder;
  }

  /** Leaves the folder beside the output in place, because it holds something of the user's. */
  public void keepBesideOutput() {
    besideOutput = null;
  }

  @Override
  public void close() throws IOException {
    localFolders.forEach(folder -> FileUtil.fullyDelete(folder, true));
    if (besideOutput != null) {
      besideOutput.getFileSystem(conf).delete(besideOutput, true);
    }
  }
}
