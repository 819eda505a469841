package dev.annoop.runtime.internal.commit;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.row.PartitionFolders;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Tells which of a table's files a result replaces: those of its partitions, however spelled. */
final class ReplacedPartitions {
  private final PartitionFolders layout;

  /** The values of the result's folders, at every depth, and those of its files. */
  private final Set<List<@Nullable Object>> folders = new HashSet<>();

  private final Set<List<@Nullable Object>> files = new HashSet<>();

  ReplacedPartitions(PartitionFolders layout, Map<String, FileStatus> result) throws IOException {
    this.layout = layout;
    for (Map.Entry<String, FileStatus> entry : result.entrySet()) {
      boolean isFile = !entry.getValue().isDirectory();
      if (FileNames.isVisible(entry.getKey())) {
        (isFile ? files : folders).add(layout.valuesOf(entry.getKey(), isFile));
      }
    }
  }

  /** Whether anything in this folder may be replaced. */
  boolean reaches(String folder) {
    return matches(folder, false);
  }

  /** A folder goes only if all that it holds does. */
  boolean replaces(String name, FileStatus entry) {
    if (WorkFolder.isWork(name)
        || name.equals(WorkFolder.SUCCESS)
        || name.equals("._SUCCESS.crc")) {
      return true;
    }
    return matches(name, !entry.isDirectory());
  }

  private boolean matches(String name, boolean isFile) {
    try {
      return (isFile ? files : folders).contains(layout.valuesOf(name, isFile));
    } catch (IOException e) {
      // It is no partition: a side output, say.
      return false;
    }
  }
}
