package dev.annoop.runtime.fields;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.common.Codecs;
import dev.annoop.runtime.common.LocalDisk;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.ShippedFiles;
import dev.annoop.runtime.common.UserPaths;
import dev.annoop.runtime.common.Workspace;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/** The option of a {@code @CacheFile} field. */
final class FileOption<T> extends Option<T> {
  private static final Pattern ZIP = Pattern.compile("(?i).*\\.(zip|jar)");
  private static final Pattern TAR = Pattern.compile("(?i).*\\.(tar|tgz|tar\\.gz)");
  private static final int LONGEST_NAME = 100;

  private final SideFile<T> type;
  private final String defaultPath;

  FileOption(String name, SideFile<T> type, String defaultPath) {
    super(name);
    this.type = type;
    this.defaultPath = defaultPath;
  }

  @Override
  public String label() {
    return type.isArchive() ? "ARCHIVE" : "FILE";
  }

  @Override
  public String help() {
    return (super.help() + (hasDefault() ? " (default: " + defaultPath + ")" : "")).trim();
  }

  @Override
  boolean hasDefault() {
    return !defaultPath.isEmpty();
  }

  @Override
  void send(@Nullable String typed, Job job, Workspace workspace, List<Path> sideFiles)
      throws IOException {
    if (typed == null && !hasDefault()) {
      return;
    }
    Configuration conf = job.getConfiguration();
    Path source = UserPaths.qualifyLocally(typed == null ? defaultPath : typed, conf);
    try {
      FileSystem fs = source.getFileSystem(conf);
      if (!fs.exists(source)) {
        if (typed == null && !isRequired()) {
          return;
        }
        throw new FileNotFoundException("it does not exist.");
      }
      if (fs.getFileStatus(source).isDirectory()) {
        throw new IOException("it is a folder, not a file.");
      }
      sideFiles.add(source);
      ShippedFiles.ship(job, name(), prepare(source, conf, workspace), type.isArchive());
    } catch (IOException e) {
      throw new Refusal(
          "Cannot use " + flag() + " " + UserPaths.display(source) + ": " + e.getMessage(), e);
    }
  }

  /** Finds any fault that a task would, and returns the path to ship. */
  private Path prepare(Path source, Configuration conf, Workspace workspace) throws IOException {
    String name = source.getName().replaceAll("[^A-Za-z0-9._-]", "_");
    name = name.substring(Math.max(0, name.length() - LONGEST_NAME));
    if (type.isArchive() && !ZIP.matcher(name).matches() && !TAR.matcher(name).matches()) {
      throw new IOException("an archive's name ends in .zip, .jar, .tar, .tar.gz or .tgz.");
    }
    boolean cluster = !Runner.isLocal(conf);
    boolean inPlace = cluster && ShippedFiles.isCacheable(source, conf);
    if (inPlace && !type.isLoaded()) {
      return source;
    }
    File folder = Files.createTempDirectory(workspace.local().toPath(), "side-").toFile();
    File copy = new File(folder, type.isArchive() ? name.toLowerCase(Locale.ROOT) : name);
    copy(source, copy, conf);
    if (type.isArchive()) {
      File unpacked = unpack(copy, new File(folder, "unpacked"));
      return UserPaths.fromFile(cluster ? copy : unpacked);
    }
    if (!type.isText() || !new Codecs(conf).isBeyondClient(name)) {
      // Local tasks then find it loaded.
      workspace.atEnd(() -> LoadedFiles.forget(copy));
      LoadedFiles.get(copy, type, conf);
    }
    return inPlace ? source : UserPaths.fromFile(copy);
  }

  private static void copy(Path source, File copy, Configuration conf) throws IOException {
    File local = UserPaths.isLocal(source.toString()) ? UserPaths.toFile(source.toString()) : null;
    FileSystem fs = source.getFileSystem(conf);
    try (InputStream in = local != null ? LocalDisk.read(local, conf) : fs.open(source)) {
      Files.copy(in, copy.toPath());
    } catch (ChecksumException e) {
      throw new IOException(
          e.getMessage() + (local == null ? "" : LocalDisk.checksumAdvice(local)), e);
    }
    if (local != null
        ? local.canExecute()
        : fs.getFileStatus(source).getPermission().getUserAction().implies(FsAction.EXECUTE)) {
      copy.setExecutable(true);
    }
  }

  private static File unpack(File archive, File folder) throws IOException {
    Files.createDirectory(folder.toPath());
    if (ZIP.matcher(archive.getName()).matches()) {
      FileUtil.unZip(archive, folder);
    } else {
      FileUtil.unTar(archive, folder);
    }
    return folder;
  }

  @Override
  @Nullable T receive(Configuration conf) throws IOException {
    File file = ShippedFiles.find(conf, name());
    return file == null ? null : LoadedFiles.get(file, type, conf);
  }

  @Override
  public boolean readsText() {
    return type.isText();
  }

  @Override
  void checkUnchanged(Configuration conf) throws IOException {
    if (LoadedFiles.hasChanged(requireNonNull(ShippedFiles.find(conf, name())))) {
      throw new IOException(
          "the value of "
              + flag()
              + " was changed, but all mappers and reducers share it. Change a copy.");
    }
  }
}
