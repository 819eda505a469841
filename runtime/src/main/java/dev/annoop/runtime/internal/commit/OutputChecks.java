package dev.annoop.runtime.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.fault.UnfitRecord;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.row.PartitionFolders;
import dev.annoop.runtime.internal.skip.SkipLedger;
import dev.annoop.runtime.internal.spec.Overwrite;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Refuses an output folder that a run would mix with other data, or destroy data in. */
final class OutputChecks {
  private final WorkFolder work;
  private final Store store;
  private final Path path;
  private final String identity;
  private final Overwrite overwrite;

  private final @Nullable PartitionFolders partitions;

  private final Configuration conf;

  OutputChecks(
      WorkFolder work,
      String identity,
      Overwrite overwrite,
      @Nullable PartitionFolders partitions,
      Configuration conf) {
    this.work = work;
    this.store = work.store;
    this.path = work.output;
    this.identity = identity;
    this.overwrite = overwrite;
    this.partitions = partitions;
    this.conf = conf;
  }

  void checkReplaceable() throws IOException {
    if (!store.exists(path)) {
      return;
    }
    boolean folder = store.fs.getFileStatus(path).isDirectory() && !path.isRoot();
    List<WorkFolder> runs = folder ? WorkFolder.all(store, path) : Collections.emptyList();

    if (overwrite != Overwrite.NOTHING) {
      if (!folder
          || !((overwrite == Overwrite.PARTITIONS && holdsPartitions())
              || store.exists(new Path(path, WorkFolder.SUCCESS))
              || holdsOnlyParts(path, ""))) {
        throw new Refusal(
            "Output "
                + UserPaths.display(path)
                + " is not a job's output: --overwrite replaces only a folder that is empty, holds"
                + " _SUCCESS, or holds nothing but part files.");
      }
    } else if (runs.isEmpty()
        || !store.list(path).stream()
            .map(entry -> entry.getPath().getName())
            .allMatch(name -> WorkFolder.isWork(name) || Contents.isForeign(name))) {
      throw new Refusal(
          "Output "
              + UserPaths.display(path)
              + " already exists. Choose another folder, or add --overwrite"
              + (partitions == null && !holdsPartitions()
                  ? "."
                  : "=partitions or --overwrite=all."));
    }
  }

  /** Stops at the first other file, since a mistyped output may be a huge tree. */
  private boolean holdsOnlyParts(Path folder, String prefix) throws IOException {
    for (FileStatus entry : store.list(folder)) {
      String name = prefix + entry.getPath().getName();
      if (!WorkFolder.isWork(name)
          && !name.equals(SkipLedger.FOLDER)
          && !Contents.isForeign(name)
          && !(entry.isDirectory()
              ? holdsOnlyParts(entry.getPath(), name + "/")
              : FileNames.isOfTask(name))) {
        return false;
      }
    }
    return true;
  }

  void checkApart(Path needed) throws IOException {
    if (UserPaths.isWithin(UserPaths.identity(needed, conf), identity)) {
      throw holds(needed);
    }
  }

  private static Refusal holds(Object needed) {
    return new Refusal(
        "The output folder holds "
            + UserPaths.display(needed)
            + ", which the job reads. Choose another.");
  }

  /** Rows that are laid out in another way would stay beside their replacements. */
  void checkLayout(Map<String, FileStatus> found) throws IOException {
    PartitionFolders layout = requireNonNull(partitions);
    for (Map.Entry<String, FileStatus> entry : found.entrySet()) {
      String[] names = entry.getKey().split("/", -1);
      boolean folder = entry.getValue().isDirectory();
      if (!FileNames.isVisible(entry.getKey())) {
        continue;
      }
      if (names.length <= layout.depth()
          ? !folder
          : folder && names[names.length - 1].contains("=")) {
        throw otherLayout(entry.getKey(), layout, "");
      }
      try {
        if (folder) {
          layout.valuesOf(entry.getKey(), false);
        }
      } catch (UnfitRecord e) {
        throw otherLayout(entry.getKey(), layout, " (" + e.getMessage() + ")");
      }
    }
  }

  private Refusal otherLayout(String name, PartitionFolders layout, String detail) {
    return new Refusal(
        "Output "
            + UserPaths.display(path)
            + " holds "
            + name
            + detail
            + ", but this job writes "
            + String.join(".../", layout.prefixes())
            + ".../. Choose another folder, or use --overwrite=all.");
  }

  /**
   * A folder has many names: through ViewFs, WebHDFS or a name service. Under any of them, it is
   * the one that holds this run's work folder.
   */
  void checkNoAlias(Iterator<String> needed, Map<String, FileStatus> found) throws IOException {
    Set<String> probed = new HashSet<>();
    int deepest =
        found.keySet().stream().mapToInt(name -> name.split("/", -1).length).max().orElse(0);
    while (deepest > 0 && needed.hasNext()) {
      String file = needed.next();
      int slash = file.length();
      for (int depth = 0;
          depth < deepest && (slash = file.lastIndexOf('/', slash - 1)) > 0;
          depth++) {
        if (found.containsKey(file.substring(slash + 1)) && probed.add(file.substring(0, slash))) {
          Path probe = new Path(file.substring(0, slash + 1) + work.name());
          if (probe.getFileSystem(conf).exists(probe)) {
            throw holds(file);
          }
        }
      }
    }
  }

  boolean holdsPartitions() throws IOException {
    return store.list(path).stream()
        .anyMatch(entry -> entry.isDirectory() && entry.getPath().getName().indexOf('=') > 0);
  }
}
