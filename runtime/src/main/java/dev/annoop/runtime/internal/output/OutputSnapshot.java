package dev.annoop.runtime.internal.output;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.model.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Tells the earlier output from what has come to the output folder since a run began. */
final class OutputSnapshot {
  /** Whether the result's folder exists, even if it is empty. */
  final boolean hasResultFolder;

  private final Map<String, String> before;
  private final NavigableMap<String, FileStatus> now;
  private final Set<String> finishedRuns = new HashSet<>();

  /** Lists only the folders that the run may change, since a table may have thousands. */
  OutputSnapshot(WorkFolder work, Predicate<String> atTop, Predicate<String> entered)
      throws IOException {
    this.hasResultFolder = work.store.exists(work.result);
    this.before = work.store.load(work.started);
    for (WorkFolder other : work.others()) {
      if (other.isFinished()) {
        finishedRuns.add(other.name());
      }
    }
    this.now =
        work.store.tree(
            work.output,
            name -> name.equals(work.name()) || isForeign(name) || !atTop.test(name),
            entered);
  }

  /**
   * Whether a name at the top of the output is no part of it, as the table's log is not. The root
   * of an encryption zone holds that zone's trash, and runs keep their scratch folders in the zone.
   */
  static boolean isForeign(String name) {
    return name.equals(FileSystem.TRASH_PREFIX)
        || name.equals(TableLog.FOLDER)
        || name.startsWith(Destination.SCRATCH_PREFIX);
  }

  /** What a run must remember of the folder as it found it. */
  static Map<String, String> stamps(Map<String, FileStatus> tree) {
    Map<String, String> stamps = new HashMap<>();
    tree.forEach((name, entry) -> stamps.put(name, stamp(entry)));
    return stamps;
  }

  static String stamp(FileStatus entry) {
    return entry.isDirectory() ? "folder" : entry.getLen() + " " + entry.getModificationTime();
  }

  boolean has(String name, long length, long time) {
    FileStatus file = now.get(name);
    return file != null && file.getLen() == length && file.getModificationTime() == time;
  }

  boolean has(String name) {
    return now.containsKey(name);
  }

  /** What is new or changed, leaving out the work of other runs. */
  Map<String, FileStatus> newOrChanged() {
    Map<String, FileStatus> newOrChanged = new HashMap<>(now);
    newOrChanged.keySet().removeIf(name -> WorkFolder.isWork(name) || isUnchanged(name));
    return newOrChanged;
  }

  private boolean isUnchanged(String name) {
    return stamp(requireNonNull(now.get(name))).equals(before.get(name));
  }

  /**
   * The fewest relative paths that cover the earlier output, as far as it is to be replaced. A
   * folder counts only if all that it holds does, and another run's work only if none of it has
   * changed and it has no finished result.
   */
  List<String> earlierOutput(BiPredicate<String, FileStatus> replaced) {
    Predicate<String> goes =
        name -> replaced.test(name, requireNonNull(now.get(name))) && isUnchanged(name);
    List<String> roots = new ArrayList<>();
    Set<String> decided = new HashSet<>();
    for (String name : now.keySet()) {
      if (decided.contains(name.substring(0, Math.max(0, name.lastIndexOf('/'))))) {
        decided.add(name);
      } else if (!finishedRuns.contains(name)
          && goes.test(name)
          && below(name).stream().allMatch(goes)) {
        roots.add(name);
        decided.add(name);
      } else if (WorkFolder.isWork(name)) {
        decided.add(name);
      }
    }
    return roots;
  }

  private Set<String> below(String folder) {
    // '0' follows '/'.
    return now.subMap(folder + "/", folder + "0").keySet();
  }
}
