package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.runtime.internal.iceberg.catalog.Commit;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.LocationUtil;

/**
 * The folder of one run's files. No reader lists a table's folders, so tasks write their files
 * where they stay. A mark in {@code _annoop} says that the run has not ended, and so leads {@code
 * compact --expire} to what a dead run has left.
 */
public final class RunFolder {
  public static final String PREFIX = "annoop-";
  public static final String MARK = "running-";
  private static final String SCRATCH = "scratch";

  public final String id =
      Long.toString(System.currentTimeMillis(), Character.MAX_RADIX)
          + UUID.randomUUID().toString().substring(0, 8);

  /** As the table's metadata will have it. */
  final String location;

  /** Where the table has what Annoop keeps for it. */
  private final Path kept;

  private final NamedTable table;

  /** Writes nothing yet. */
  public RunFolder(NamedTable table, String tableLocation, Map<String, String> properties)
      throws IOException {
    this.table = table;
    location = dataOf(tableLocation, properties) + "/" + PREFIX + id;
    kept = Kept.folderOf(table, tableLocation);
  }

  public static String dataOf(String tableLocation, Map<String, String> properties) {
    return LocationUtil.stripTrailingSlash(
        properties.getOrDefault(
            TableProperties.WRITE_DATA_LOCATION,
            LocationUtil.stripTrailingSlash(tableLocation) + "/data"));
  }

  public Path path() throws IOException {
    return table.path(location);
  }

  /** For what the run needs until its commit. */
  public Path scratch() throws IOException {
    return new Path(path(), SCRATCH);
  }

  private Path mark() {
    return new Path(kept, MARK + id);
  }

  public void begin() throws IOException {
    try {
      table.store(kept).create(mark()).close();
    } catch (IOException e) {
      throw new Refusal(String.valueOf(e.getMessage()).lines().findFirst().orElse(""), e);
    }
  }

  /**
   * Makes sure that these files are whole, and deletes all others, such as those of an attempt that
   * has failed.
   */
  public void keepOnly(List<DataFile> files, Map<String, Long> others) throws IOException {
    Map<String, Long> wanted = new HashMap<>();
    files.forEach(file -> wanted.put(new Path(file.location()).getName(), file.fileSizeInBytes()));
    others.forEach((file, length) -> wanted.put(new Path(file).getName(), length));
    for (FileStatus file : table.list(path())) {
      Long length = wanted.get(file.getPath().getName());
      if (length == null && !file.getPath().getName().equals(SCRATCH)) {
        table.delete(file.getPath());
      } else if (length != null && length == file.getLen()) {
        wanted.remove(file.getPath().getName());
      }
    }
    if (!wanted.isEmpty()) {
      throw FatalException.of(
          "its new file %s/%s has been deleted or cut short before the commit.",
          location, wanted.keySet().iterator().next());
    }
  }

  /** Follows a commit, and so cannot fail. */
  public void end() {
    try {
      table.delete(scratch());
      table.delete(mark());
    } catch (IOException | RuntimeException e) {
      // The next expiry finds that the folder's files are in use.
    }
  }

  /** Deletes all that the run has written, unless a snapshot may have it. */
  public void abort(Commit commit) throws IOException {
    if (!commit.mayHaveHappened()) {
      table.delete(path());
      table.delete(mark());
    }
  }
}
