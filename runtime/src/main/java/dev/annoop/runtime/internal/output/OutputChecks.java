package dev.annoop.runtime.internal.output;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.output.publish.OutputSnapshot;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Refuses an output folder that a run would mix with other data, or destroy data in. */
final class OutputChecks {
  private final WorkFolder work;
  private final FileOps store;
  private final Path path;
  private final String identity;
  private final OutputMode mode;

  private final @Nullable PartitionFolders partitions;

  private final Configuration conf;

  OutputChecks(
      WorkFolder work,
      String identity,
      OutputMode mode,
      @Nullable PartitionFolders partitions,
      Configuration conf) {
    this.work = work;
    this.store = work.store;
    this.path = work.output;
    this.identity = identity;
    this.mode = mode;
    this.partitions = partitions;
    this.conf = conf;
  }

  void checkReplaceable() throws IOException {
    if (!store.exists(path)) {
      return;
    }
    boolean folder = store.fs.getFileStatus(path).isDirectory() && !path.isRoot();
    List<WorkFolder> runs = folder ? WorkFolder.all(store, path) : Collections.emptyList();

    if (mode.keepsRows()) {
      if (!folder) {
        throw Refusal.of("%s is no table's folder.", UserPaths.display(path));
      }
    } else if (mode != OutputMode.CREATE) {
      if (!folder
          || !((mode == OutputMode.PARTITIONS && holdsPartitions())
              || store.exists(new Path(path, WorkFolder.SUCCESS))
              || holdsOnlyParts(path, ""))) {
        throw Refusal.of(
            "Output %s is not a job's output: --overwrite replaces only a folder that is empty,"
                + " holds _SUCCESS, or holds nothing but part files.",
            UserPaths.display(path));
      }
    } else if (runs.isEmpty()
        || !store.list(path).stream()
            .map(entry -> entry.getPath().getName())
            .allMatch(name -> WorkFolder.isWork(name) || OutputSnapshot.isForeign(name))) {
      throw Refusal.of(
          "Output %s already exists. Choose another folder, or add --overwrite%s",
          UserPaths.display(path),
          partitions == null && !holdsPartitions() ? "." : "=partitions or --overwrite=all.");
    }
  }

  /** Stops at the first other file, since a mistyped output may be a huge tree. */
  private boolean holdsOnlyParts(Path folder, String prefix) throws IOException {
    for (FileStatus entry : store.list(folder)) {
      String name = prefix + entry.getPath().getName();
      if (!WorkFolder.isWork(name)
          && !name.equals(SkipLists.FOLDER)
          && !OutputSnapshot.isForeign(name)
          && !(entry.isDirectory()
              ? holdsOnlyParts(entry.getPath(), name + "/")
              : FileNames.isOfTask(name) || FileNames.isSwapMark(entry.getPath().getName()))) {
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
    return Refusal.of(
        "The output folder holds %s, which the job reads. Choose another.",
        UserPaths.display(needed));
  }

  /**
   * Refuses to append to a table of another layout, format or columns. It mostly goes by one path
   * down to one file, and returns what it has listed on the way.
   */
  Map<String, FileStatus> checkAppendable(OutputSpec output) throws IOException {
    Map<String, FileStatus> seen = new TreeMap<>();
    if (partitions == null && holdsPartitions()) {
      throw Refusal.of(
          "Cannot append to %s: it has partitions, and this job has no @PartitionBy.",
          UserPaths.display(path));
    }
    checkFiles(path, "", new TableFiles(path, output, conf), seen);
    return seen;
  }

  /** Goes from the latest file of the last folder backwards, for as long as need be. */
  private void checkFiles(
      Path folder, String prefix, TableFiles files, Map<String, FileStatus> seen)
      throws IOException {
    Map<String, FileStatus> level = new TreeMap<>();
    store.list(folder).forEach(entry -> level.put(prefix + entry.getPath().getName(), entry));
    if (partitions != null) {
      checkLayout(level);
    }
    seen.putAll(level);
    List<FileStatus> entries = new ArrayList<>(level.values());
    Collections.reverse(entries);
    entries.sort(
        Comparator.comparingLong(
            entry -> entry.isDirectory() ? Long.MAX_VALUE : -entry.getModificationTime()));
    for (FileStatus entry : entries) {
      if (files.isSettled()) {
        return;
      }
      String name = entry.getPath().getName();
      if (FileNames.isHidden(name) || FileNames.isSwapMark(name)) {
        continue;
      }
      if (entry.isDirectory()) {
        checkFiles(entry.getPath(), prefix + name + "/", files, seen);
      } else if (entry.getLen() > 0) {
        files.check(entry);
      }
    }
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
      } catch (MalformedRecord e) {
        throw otherLayout(entry.getKey(), layout, " (" + e.getMessage() + ")");
      }
    }
  }

  private Refusal otherLayout(String name, PartitionFolders layout, String detail) {
    return Refusal.of(
        "Output %s holds %s%s, but this job writes %s.../. Choose another folder, or use"
            + " --overwrite=all.",
        UserPaths.display(path), name, detail, String.join(".../", layout.prefixes()));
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
    return store.list(path, name -> name.contains("=")).stream()
        .anyMatch(entry -> entry.isDirectory() && entry.getPath().getName().indexOf('=') > 0);
  }
}
