package dev.annoop.runtime.internal.output.publish;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.util.HashMap;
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
public abstract class Target {
  public static Target of(
      OutputMode mode, @Nullable PartitionFolders layout, @Nullable ChosenPartitions chosen) {
    switch (mode) {
      case MERGED:
        return new Compaction();
      case APPEND:
        return new Append();
      case PARTITIONS:
        return new Partitions(requireNonNull(layout), chosen);
      default:
        return new Folder(mode == OutputMode.ALL);
    }
  }

  /**
   * Whether a file of the result could meet an earlier one that stays, and so needs the run's id in
   * its name.
   */
  boolean needsOwnName(String file) {
    return false;
  }

  /** May change the result, under the lock. */
  void prepare(WorkFolder work) throws IOException {}

  /** Whether it needs to know of any entry but those of the result's own names. */
  boolean removesFiles() {
    return true;
  }

  /** Whether it starts the table afresh. */
  boolean replacesAll() {
    return false;
  }

  /**
   * Is shown the result's files and folders by the paths that they will have, before the commit is
   * planned.
   */
  void inspect(Map<String, FileStatus> result) throws IOException {}

  /** Whether anything in this folder of the output may be removed. */
  abstract boolean mayRemoveIn(String folder);

  abstract Commit planCommit(Map<String, FileStatus> result, OutputSnapshot output)
      throws IOException;

  static boolean isSideOutput(String file) {
    return file.contains("/") && FileNames.isHidden(file.substring(0, file.indexOf('/')));
  }

  /** Adds the result's files, and removes none. */
  private static final class Append extends Target {
    @Override
    boolean removesFiles() {
      return false;
    }

    @Override
    boolean needsOwnName(String file) {
      return isSideOutput(file) || FileNames.isOfTask(file.substring(file.lastIndexOf('/') + 1));
    }

    @Override
    boolean mayRemoveIn(String folder) {
      return false;
    }

    @Override
    Commit planCommit(Map<String, FileStatus> result, OutputSnapshot output) {
      Commit commit = new Commit(result);
      commit.isFinal = true;
      return commit;
    }
  }

  /** Creates the folder, or replaces all that it holds. */
  private static final class Folder extends Target {
    private final boolean replaces;

    Folder(boolean replaces) {
      this.replaces = replaces;
    }

    @Override
    boolean replacesAll() {
      return replaces;
    }

    @Override
    boolean mayRemoveIn(String folder) {
      return true;
    }

    @Override
    Commit planCommit(Map<String, FileStatus> result, OutputSnapshot output) {
      // A format that writes no files, such as one for a database, replaces none.
      boolean wroteFiles = output.hasResultFolder || !output.newOrChanged().isEmpty();
      Commit commit = new Commit(result);
      commit.remove(output.earlierOutput((name, entry) -> replaces && wroteFiles));
      boolean hasParts = result.keySet().stream().anyMatch(FileNames::isPart);
      commit.isExclusive = true;
      commit.mustStayFree = name -> hasParts && FileNames.isPart(name);
      return commit;
    }
  }

  /** Replaces the partitions that the result has rows for, however their folders are spelled. */
  private static final class Partitions extends Target {
    private final PartitionFolders layout;

    /** The values of the result's folders, at every depth, and those of its files. */
    private final Map<List<@Nullable Object>, String> folders = new HashMap<>();

    private final Set<List<@Nullable Object>> files = new HashSet<>();

    /** Null unless these are to be replaced, and no others. */
    private final @Nullable ChosenPartitions chosen;

    Partitions(PartitionFolders layout, @Nullable ChosenPartitions chosen) {
      this.chosen = chosen;
      this.layout = layout;
    }

    @Override
    boolean needsOwnName(String file) {
      return isSideOutput(file);
    }

    @Override
    void inspect(Map<String, FileStatus> result) throws IOException {
      for (Map.Entry<String, FileStatus> entry : result.entrySet()) {
        String name = entry.getKey();
        if (FileNames.isVisible(name) && entry.getValue().isDirectory()) {
          folders.putIfAbsent(layout.valuesOf(name, false), name);
        } else if (FileNames.isVisible(name)) {
          files.add(layout.valuesOf(name, true));
          if (chosen != null) {
            chosen.checkWritten(chosen.keys.of(layout.valuesOf(name, true)));
          }
        }
      }
    }

    @Override
    boolean mayRemoveIn(String folder) {
      return matches(folder, false);
    }

    @Override
    Commit planCommit(Map<String, FileStatus> result, OutputSnapshot output) throws IOException {
      Commit commit = new Commit(result);
      commit.remove(output.earlierOutput((name, entry) -> matches(name, !entry.isDirectory())));
      for (String folder : commit.emptied) {
        String successor = folders.get(layout.valuesOf(folder, false));
        if (successor != null
            && folder.split("/", -1).length <= layout.depth()
            && !output.entries().containsKey(successor)) {
          commit.predecessors.put(successor, folder);
        }
      }
      // The success mark goes even if it is that of a run that has published meanwhile.
      WorkFolder.SUCCESS_FILES.stream()
          .filter(output.entries()::containsKey)
          .forEach(commit.removed::add);
      commit.mustStayFree = name -> FileNames.isVisible(name) && matches(name, true);
      return commit;
    }

    private boolean matches(String name, boolean isFile) {
      try {
        List<@Nullable Object> values = layout.valuesOf(name, isFile);
        return chosen != null
            ? chosen.hasAnyIn(chosen.keys.of(values))
            : (isFile ? files : folders.keySet()).contains(values);
      } catch (IOException e) {
        // It is no partition: a side output, say.
        return false;
      }
    }
  }
}
