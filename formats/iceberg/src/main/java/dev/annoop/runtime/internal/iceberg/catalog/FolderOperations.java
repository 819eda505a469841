package dev.annoop.runtime.internal.iceberg.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.hadoop.HadoopTableOperations;
import org.apache.iceberg.util.LockManagers;
import org.jspecify.annotations.Nullable;

/**
 * The library's commits to a table with no catalog, with a safer last step. Its own lets a rename
 * on the local disk replace another process's commit, and takes a rename whose answer was lost for
 * one that failed.
 */
final class FolderOperations extends HadoopTableOperations {

  static final String METADATA = "metadata";

  static final Pattern VERSION = Pattern.compile("v(\\d+)(\\.gz)?\\.metadata\\.json(\\.gz)?");

  /** The file that the commit builds on. It is null for a new table. */
  private @Nullable Path base;

  private final Path folder;
  private final Configuration conf;

  FolderOperations(Path folder, Configuration conf) {
    super(folder, new HadoopFileIO(conf), conf, LockManagers.defaultLockManager());
    this.folder = folder;
    this.conf = conf;
  }

  @Override
  public void commit(@Nullable TableMetadata from, TableMetadata to) {
    base = from == null ? null : new Path(from.metadataFileLocation());
    if (base != null) {
      checkNoLaterVersion(base);
    }
    super.commit(from, to);
  }

  /**
   * Readers take the last of a run of versions, so a commit that fills a gap would be hidden by
   * what lies beyond.
   */
  private void checkNoLaterVersion(Path current) {
    Matcher name = VERSION.matcher(current.getName());
    if (!name.matches()) {
      return;
    }
    long number = Long.parseLong(name.group(1));
    IntFunction<Path> after =
        steps ->
            new Path(
                current.getParent(),
                "v" + (number + steps) + current.getName().substring(name.end(1)));
    try {
      FileSystem fs = current.getFileSystem(conf);
      // Versions are made in order and deleted in order, so this order of looking finds no false
      // gap.
      if (fs.exists(after.apply(2)) && !fs.exists(after.apply(1)) && fs.exists(current)) {
        throw new Gap(after.apply(2));
      }
    } catch (IOException e) {
      throw new CommitFailedException(e, "%s cannot be read", current.getParent());
    }
  }

  private static final class Gap extends RuntimeException implements CleanableFailure {
    private static final long serialVersionUID = 1L;

    Gap(Path later) {
      super(
          later
              + " is later than its current metadata, as it is after a backup has been copied over"
              + " a table. Delete that file and those with higher numbers.");
    }
  }

  @Override
  protected FileSystem getFileSystem(Path path, Configuration conf) {
    return new FilterFileSystem(super.getFileSystem(path, conf)) {
      @Override
      public boolean rename(Path from, Path to) throws IOException {
        return VERSION.matcher(to.getName()).matches()
            ? publish(fs, from, to)
            : super.rename(from, to);
      }

      @Override
      public FSDataInputStream open(Path file, int buffer) throws IOException {
        return isHint(file) ? checkedHint(fs, file) : super.open(file, buffer);
      }
    };
  }

  private static boolean isHint(Path file) {
    return file.getName().equals("version-hint.text");
  }

  /**
   * A slow writer may leave a hint at a version that has been deleted. Without one, the library
   * lists them.
   */
  private static FSDataInputStream checkedHint(FileSystem fs, Path hint) throws IOException {
    String version;
    try (InputStream in = fs.open(hint)) {
      version = new String(in.readAllBytes(), UTF_8).trim();
    }
    for (String suffix : List.of(".metadata.json", ".gz.metadata.json")) {
      if (fs.exists(new Path(hint.getParent(), "v" + Integer.parseInt(version) + suffix))) {
        return fs.open(hint);
      }
    }
    throw new FileNotFoundException(hint.toString());
  }

  /** Returns false only if it is certain that the commit has not happened. */
  private boolean publish(FileSystem fs, Path draft, Path version) throws IOException {
    // Old versions are deleted, so the next one's name being free proves nothing by itself.
    if (base == null
        ? fs.listStatus(
                    new Path(folder, METADATA), file -> VERSION.matcher(file.getName()).matches())
                .length
            > 0
        : !fs.exists(base)) {
      return false;
    }
    try {
      if (version.toUri().getScheme().equals("file")
          ? link(fs, draft, version)
          : fs.rename(draft, version)) {
        return true;
      }
      if (fs.exists(draft)) {
        return false;
      }
      throw new FileNotFoundException(draft.toString());
    } catch (IOException e) {
      throw new CommitStateUnknownException(e);
    }
  }

  /** Unlike a rename, a link never replaces a file. */
  private static boolean link(FileSystem fs, Path draft, Path version) throws IOException {
    try {
      Files.createLink(Paths.get(version.toUri().getPath()), Paths.get(draft.toUri().getPath()));
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    fs.delete(draft, false);
    return true;
  }
}
