package dev.annoop.runtime.internal.output;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.hadoop.FileNames;
import dev.annoop.runtime.internal.model.Overwrite;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * What a run does to its output folder. A target only decides on a {@link Commit}, so that all of
 * them share one way to publish and one to recover.
 */
abstract class Target {
  static Target of(Overwrite overwrite, @Nullable PartitionFolders layout) {
    return overwrite == Overwrite.PARTITIONS
        ? new Partitions(requireNonNull(layout))
        : new Folder(overwrite == Overwrite.ALL);
  }

  /** Whether earlier runs' side outputs stay, so that this run's need names of their own. */
  boolean keepsSideOutputs() {
    return false;
  }

  /** Takes the result's files and folders by their relative paths, before the other methods do. */
  void inspect(Map<String, FileStatus> result) throws IOException {}

  /** Whether anything in this folder of the output may be removed. */
  abstract boolean reaches(String folder);

  abstract Commit planCommit(Map<String, FileStatus> result, OutputSnapshot output);

  /** Creates the folder, or replaces all that it holds. */
  private static final class Folder extends Target {
    private final boolean replaces;

    Folder(boolean replaces) {
      this.replaces = replaces;
    }

    @Override
    boolean reaches(String folder) {
      return true;
    }

    @Override
    Commit planCommit(Map<String, FileStatus> result, OutputSnapshot output) {
      // A format that writes no files, such as one for a database, replaces none.
      boolean wroteFiles = output.hasResultFolder || !output.newOrChanged().isEmpty();
      return new Commit(
          result.keySet(),
          output.earlierOutput((name, entry) -> replaces && wroteFiles),
          EnumSet.allOf(Commit.Condition.class));
    }
  }

  /** Replaces the partitions that the result has rows for, however their folders are spelled. */
  private static final class Partitions extends Target {
    private final PartitionFolders layout;

    /** The values of the result's folders, at every depth, and those of its files. */
    private final Set<List<@Nullable Object>> folders = new HashSet<>();

    private final Set<List<@Nullable Object>> files = new HashSet<>();

    Partitions(PartitionFolders layout) {
      this.layout = layout;
    }

    @Override
    boolean keepsSideOutputs() {
      return true;
    }

    @Override
    void inspect(Map<String, FileStatus> result) throws IOException {
      for (Map.Entry<String, FileStatus> entry : result.entrySet()) {
        boolean isFile = !entry.getValue().isDirectory();
        if (FileNames.isVisible(entry.getKey())) {
          (isFile ? files : folders).add(layout.valuesOf(entry.getKey(), isFile));
        }
      }
    }

    @Override
    boolean reaches(String folder) {
      return WorkFolder.isWork(folder) || matches(folder, false);
    }

    @Override
    Commit planCommit(Map<String, FileStatus> result, OutputSnapshot output) {
      return new Commit(
          result.keySet(),
          output.earlierOutput(
              (name, entry) ->
                  WorkFolder.isWork(name)
                      || name.equals(WorkFolder.SUCCESS)
                      || name.equals("._SUCCESS.crc")
                      || matches(name, !entry.isDirectory())),
          EnumSet.allOf(Commit.Condition.class));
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
}
