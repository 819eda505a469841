package dev.annoop.runtime.internal.output.publish;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.logs.LogFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Tells the earlier output from what has come to the output folder since a run began. */
public final class OutputSnapshot {
  /** The {@link #stamp} of any folder. */
  static final String FOLDER = "folder";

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
  public static boolean isForeign(String name) {
    return name.equals(FileSystem.TRASH_PREFIX)
        || name.equals(LogFiles.FOLDER)
        || name.startsWith(FileNames.SCRATCH_PREFIX);
  }

  /** What a run must remember of the folder as it found it. */
  public static Map<String, String> stamps(Map<String, FileStatus> tree) {
    Map<String, String> stamps = new HashMap<>();
    tree.forEach((name, entry) -> stamps.put(name, stamp(entry)));
    return stamps;
  }

  static String stamp(FileStatus entry) {
    return entry.isDirectory() ? FOLDER : entry.getLen() + " " + entry.getModificationTime();
  }

  /** All that has been listed, by relative path. */
  NavigableMap<String, FileStatus> entries() {
    return now;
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
   * The files and folders of the earlier output, as far as it is to be replaced. Another run's work
   * counts as one folder, and only if none of it has changed and it has no finished result.
   */
  Map<String, FileStatus> earlierOutput(BiPredicate<String, FileStatus> replaced) {
    Predicate<String> goes =
        name -> replaced.test(name, requireNonNull(now.get(name))) && isUnchanged(name);
    Map<String, FileStatus> earlier = new HashMap<>();
    now.forEach(
        (name, entry) -> {
          boolean stays =
              WorkFolder.isWork(name)
                  && (name.contains("/")
                      || finishedRuns.contains(name)
                      || !below(name).stream().allMatch(goes));
          if (!stays && goes.test(name)) {
            earlier.put(name, entry);
          }
        });
    return earlier;
  }

  private Set<String> below(String folder) {
    // '0' follows '/'.
    return now.subMap(folder + "/", folder + "0").keySet();
  }
}
