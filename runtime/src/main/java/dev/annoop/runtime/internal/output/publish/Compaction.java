package dev.annoop.runtime.internal.output.publish;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.annoop.runtime.internal.files.Access;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.MergeLog;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;

/**
 * Swaps merged files for those that they were made from, one folder at a time, and notes that in
 * the table's log. A merged file goes in only while its run lives and has just seen all its
 * sources. Recovery never adds one: it only removes the sources of those that are in.
 */
public final class Compaction extends Target {
  /**
   * The sources as the tasks found them, by folder and then by the merged file that replaces them.
   */
  private final Map<String, Map<String, List<MergeLog.Origin>>> swaps = new TreeMap<>();

  private final Map<String, MergeLog.Origin> sources = new HashMap<>();
  private final List<String> oldLog = new ArrayList<>();

  /** The files whose permissions are no longer those of their merged file. */
  private final Set<String> regranted = new HashSet<>();

  /** Makes one log of the table's and of those that the tasks have left in the result. */
  @Override
  void prepare(WorkFolder work) throws IOException {
    FileOps store = work.store;
    Path folder = new Path(work.result, LogFiles.FOLDER);
    List<MergeLog.Merge> merges = new ArrayList<>();
    for (FileStatus list : store.list(folder)) {
      if (!FileNames.isChecksum(list.getPath().getName())) {
        MergeLog.read(store.open(list.getPath()), list.getPath(), merges::add);
      }
    }
    store.delete(folder);
    if (merges.isEmpty()) {
      return;
    }
    for (MergeLog.Merge merge : merges) {
      merge.origins.forEach(source -> sources.put(source.path, source));
      swaps
          .computeIfAbsent(FileNames.folderOf(merge.path), unused -> new TreeMap<>())
          .put(merge.path, new ArrayList<>(merge.origins));
    }
    FolderLog log = new FolderLog(store, work.output);
    Set<String> earlier = log.files(MergeLog.NAME).keySet();
    earlier.forEach(file -> oldLog.add(LogFiles.FOLDER + "/" + file));
    String name = LogFiles.nextName("merged", earlier, work.id());
    try (JsonGenerator out = LogFiles.start(store.create(new Path(folder, name)))) {
      Map<String, MergeLog.Merge> mergedAgain = carryOver(log, earlier, work, out);
      addFromOtherLogs(work, mergedAgain);
      for (MergeLog.Merge merge : merges) {
        MergeLog.write(flattened(merge, mergedAgain), out);
      }
    }
    compareAccess(work);
  }

  private void compareAccess(WorkFolder work) throws IOException {
    List<String> files = new ArrayList<>(sources.keySet());
    String result = work.name() + "/" + work.result.getName() + "/";
    for (Map<String, List<MergeLog.Origin>> folder : swaps.values()) {
      folder.keySet().forEach(merged -> files.add(result + FileNames.aside(merged)));
    }
    Map<String, Access> access = Access.of(files, work.output, work.store);
    for (Map<String, List<MergeLog.Origin>> folder : swaps.values()) {
      folder.forEach(
          (merged, origins) -> {
            Access given = access.get(result + FileNames.aside(merged));
            for (MergeLog.Origin source : origins) {
              if (given == null || !given.grantsTheSameAs(access.get(source.path))) {
                regranted.add(source.path);
              }
            }
          });
    }
  }

  /**
   * Copies the earlier entries, and returns those of the merged files that are now merged again.
   * These stay in the log for one more compaction, for a reader that has listed them already.
   */
  private Map<String, MergeLog.Merge> carryOver(
      FolderLog log, Set<String> earlier, WorkFolder work, JsonGenerator out) throws IOException {
    FileOps store = work.store;
    Set<String> gone = new HashSet<>();
    Map<String, MergeLog.Merge> mergedAgain = new HashMap<>();
    for (String file : earlier) {
      MergeLog.read(log.open(file), log.describe(file), merge -> gone.addAll(merge.replaces));
    }
    for (String file : earlier) {
      MergeLog.read(
          log.open(file),
          log.describe(file),
          merge -> {
            if (sources.containsKey(merge.path)) {
              mergedAgain.put(merge.path, merge);
            }
            // The file that was to replace it may never have gone in.
            if (!gone.contains(merge.path)
                || store.exists(UserPaths.child(work.output, merge.path))) {
              MergeLog.write(merge, out);
            }
          });
    }
    return mergedAgain;
  }

  /** Adds the files that were merged by compacting a folder above or below this one. */
  private void addFromOtherLogs(WorkFolder work, Map<String, MergeLog.Merge> mergedAgain)
      throws IOException {

    for (String source : sources.keySet()) {
      Path path = source.contains(MergeLog.MARK) ? UserPaths.child(work.output, source) : null;
      if (path == null || mergedAgain.containsKey(source) || !work.store.exists(path)) {
        continue;
      }
      for (ListedFile file :
          Listing.of(path, FileFilter.all(true), FileFilter.Pruner.NONE, work.store.conf).files) {
        if (file.rewritten) {
          throw notAsLeft(source);
        }
        for (ListedFile listed : file.origins) {
          // Files are merged only within their folder.
          String name = FileNames.folderOf(source) + listed.name();
          MergeLog.Merge merge =
              mergedAgain.computeIfAbsent(source, unused -> new MergeLog.Merge());
          merge.length = file.length;
          merge.origins.add(
              new MergeLog.Origin(name, listed.length, listed.time, listed.size)
                  .withContent(listed.start, listed.digest));
        }
      }
    }
  }

  /** Replaces each origin that was itself merged with its own origins. */
  private static MergeLog.Merge flattened(
      MergeLog.Merge merge, Map<String, MergeLog.Merge> mergedAgain) throws FatalException {
    List<MergeLog.Origin> direct = new ArrayList<>(merge.origins);
    merge.origins.clear();
    for (MergeLog.Origin source : direct) {
      MergeLog.Merge earlier = mergedAgain.get(source.path);
      if (earlier == null) {
        merge.origins.add(source);
        continue;
      }
      if (earlier.length != source.length || earlier.size() != source.size) {
        throw notAsLeft(source.path);
      }
      merge.origins.addAll(earlier.origins);
      merge.replaces.addAll(earlier.replaces);
      merge.replaces.add(source.path);
    }
    return merge;
  }

  @Override
  boolean mayRemoveIn(String folder) {
    return false;
  }

  private static FatalException notAsLeft(String merged) {
    return FatalException.of(
        "%s is not as the last compaction left it. If it was compacted with another --header, give"
            + " that one. If it was rewritten, rename it, which makes all its rows new to a job"
            + " that follows the table.",
        merged);
  }

  @Override
  Commit planCommit(Map<String, FileStatus> result, OutputSnapshot output) throws FatalException {
    for (MergeLog.Origin source : sources.values()) {
      if (!isUnchanged(source, output.entries()) || regranted.contains(source.path)) {
        throw FatalException.of(
            "%s has changed or gone while it was merged, so nothing is swapped.", source.path);
      }
    }
    Commit commit = new Commit(result);
    commit.removed.addAll(oldLog);
    commit.isFinal = true;
    return commit;
  }

  private static boolean isUnchanged(MergeLog.Origin source, Map<String, FileStatus> files) {
    FileStatus file = files.get(source.path);
    return file != null
        && file.getLen() == source.length
        && file.getModificationTime() == source.time;
  }

  /** The log must be in place, so that whoever sees a merged file can learn what it holds. */
  void swap(WorkFolder work, Set<String> result) throws IOException {
    String left = null;
    for (Map.Entry<String, Map<String, List<MergeLog.Origin>>> folder : swaps.entrySet()) {
      Path path = FileOps.folder(work.output, folder.getKey());
      // Writing a mark would bring back a folder that has been deleted.
      if (!work.store.exists(path) || !swap(work, folder.getKey(), folder.getValue(), result)) {
        left = UserPaths.display(path);
      }
    }
    if (left != null) {
      throw FatalException.of(
          "%s has changed while the table was swapped, so not all of its files are merged.", left);
    }
  }

  /** Returns whether all of the folder's merged files have gone in. */
  private static boolean swap(
      WorkFolder work, String folder, Map<String, List<MergeLog.Origin>> merges, Set<String> result)
      throws IOException {
    FileOps store = work.store;
    Set<String> marks = SwapMarks.namesFor(merges.keySet(), FileNames.HALF_COMPACTED, work);
    SwapMarks.put(marks, work);
    Map<String, FileStatus> now = new HashMap<>();
    // A run onto a folder above or below has a lock of its own. Of two, one sees the other's mark.
    boolean contested = false;
    for (FileStatus entry : store.list(FileOps.folder(work.output, folder))) {
      String name = entry.getPath().getName();
      now.put(folder + name, entry);
      contested |= FileNames.isSwapMark(name) && !marks.contains(folder + name);
    }
    List<String> coming = new ArrayList<>();
    List<String> going = new ArrayList<>();
    int swapped = 0;
    for (Map.Entry<String, List<MergeLog.Origin>> merge : merges.entrySet()) {
      if (!contested && merge.getValue().stream().allMatch(source -> isUnchanged(source, now))) {
        swapped++;
        addWithChecksum(FileNames.aside(merge.getKey()), result, coming);
        merge.getValue().forEach(source -> addWithChecksum(source.path, now.keySet(), going));
      }
    }
    store.moveAll(coming, work.result, work.output, FileNames::restored);
    work.moveAside(going);
    store.deleteAll(marks, work.output);
    return swapped == merges.size();
  }

  private static void addWithChecksum(String file, Set<String> present, List<String> files) {
    files.add(file);
    if (present.contains(FileNames.checksumOf(file))) {
      files.add(FileNames.checksumOf(file));
    }
  }

  static boolean hasMade(Commit commit) {
    return commit.added.keySet().stream()
        .anyMatch(
            name ->
                FolderLog.holds(name) && MergeLog.NAME.matcher(FileNames.nameOf(name)).matches());
  }

  /** Ends the swap of a run that has died. */
  static void mend(WorkFolder dead, Commit commit) throws IOException {
    List<Path> folders = new ArrayList<>();
    for (String name :
        commit.added.keySet().stream()
            .filter(name -> name.contains(MergeLog.MARK))
            .map(FileNames::folderOf)
            .collect(toSet())) {
      Path folder = FileOps.folder(dead.output, name);
      if (dead.store.exists(folder)) {
        folders.add(folder);
      }
    }
    takeBackSources(dead);
    remove(Listing.leftoversIn(folders, dead.store.conf), dead.store);
  }

  /** Someone may have deleted a merged file beside its mark, taking it for a leftover. */
  private static void takeBackSources(WorkFolder dead) throws IOException {
    FileOps store = dead.store;
    FolderLog log = new FolderLog(store, dead.output);
    Set<String> aside = store.tree(dead.earlier, name -> false).keySet();
    List<String> returning = new ArrayList<>();
    List<String> sources = new ArrayList<>();
    for (String file : log.files(MergeLog.NAME).keySet()) {
      MergeLog.read(
          log.open(file),
          log.describe(file),
          merge -> {
            if (isMissingBesideItsMark(merge.path, dead)) {
              sources.addAll(merge.replaces);
              merge.origins.forEach(origin -> sources.add(origin.path));
            }
          });
    }
    for (String source : sources) {
      if (aside.contains(FileNames.aside(source))
          && !store.exists(UserPaths.child(dead.output, source))) {
        returning.add(FileNames.aside(source));
      }
    }
    store.moveAll(returning, dead.earlier, dead.output, FileNames::restored);
  }

  private static boolean isMissingBesideItsMark(String merged, WorkFolder dead) throws IOException {
    String mark =
        SwapMarks.namesFor(Collections.singleton(merged), FileNames.HALF_COMPACTED, dead)
            .iterator()
            .next();
    return merged.contains(dead.id())
        && !dead.store.exists(UserPaths.child(dead.output, merged))
        && dead.store.exists(UserPaths.child(dead.output, mark));
  }

  /**
   * With no mark beside them, the files have been put back by hand, perhaps because the merged one
   * is damaged.
   */
  static void checkMarked(List<ListedFile> leftovers) throws Refusal {
    Set<String> marked =
        leftovers.stream()
            .filter(file -> FileNames.isSwapMark(file.name()))
            .map(file -> FileNames.folderOf(file.path))
            .collect(toSet());
    for (ListedFile file : leftovers) {
      if (!marked.contains(FileNames.folderOf(file.path))) {
        throw Refusal.of(
            "%s is back beside the merged file that has its rows. Delete the files that have been"
                + " restored, or that merged file if all of its parts are back.",
            UserPaths.display(file.path));
      }
    }
  }

  /**
   * Takes what the log shows to be left over, since the work of the run that left it may be gone.
   */
  static void remove(List<ListedFile> leftovers, FileOps store) throws IOException {
    for (ListedFile leftover : leftovers) {
      Path file = new Path(leftover.path);
      store.guard.run();
      if (FileNames.isSwapMark(leftover.name())
          || !Trash.moveToAppropriateTrash(store.fs, file, store.conf)) {
        store.delete(file);
      }
    }
  }
}
