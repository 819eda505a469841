package dev.annoop.runtime.internal.files;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;

/** One run's scratch folders. Each is made on first use, and all are gone when the run ends. */
public final class Workspace implements Closeable {

  private final List<File> localFolders = new ArrayList<>();

  private @Nullable File local;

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

  @Override
  public void close() {
    localFolders.forEach(folder -> FileUtil.fullyDelete(folder, true));
  }
}
