package dev.annoop.runtime.internal.output;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.FatalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Applies a {@link Commit} to the output folder, and recovers one that was cut short. In one that
 * replaces files, the earlier {@code _SUCCESS} leaves first and the new one comes last, and every
 * step before the last can be undone. A final one only goes forward.
 */
final class Publisher {

  private final WorkFolder work;
  private final FileOps store;

  Publisher(WorkFolder work) {
    this.work = work;
    this.store = work.store;
  }

  /** After a failure, {@link #recover} puts the output right. */
  Commit publish(Target target) throws IOException {
    target.prepare(work);
    giveOwnNames(target);
    List<String> oldLog =
        store.exists(work.taken)
            ? new TableLog(store, work.output).addTo(work, target.replacesAll())
            : Collections.emptyList();
    Map<String, FileStatus> result = store.tree(work.result, WorkFolder.TEMPORARY::equals);
    target.inspect(result);
    OutputSnapshot output =
        new OutputSnapshot(
            work,
            name -> target.removesFiles() || result.containsKey(name),
            name -> result.containsKey(name) || target.reaches(name));
    Commit commit = target.planCommit(result, output);
    commit.removed.addAll(oldLog);
    check(commit, output.newOrChanged(), result);
    // It is written under another name, so that a crash cannot leave half of it.
    Path temporary = new Path(work.manifests, "commit");
    commit.save(store, temporary);
    store.move(temporary, work.commit);
    if (commit.isFinal) {
      finish(commit, WorkFolder.SUCCESS_FILES);
      return commit;
    }
    moveAside(new TreeSet<>(commit.removed));
    moveIn();
    end(commit);
    return commit;
  }

  /**
   * Carries out what is left of a commit.
   *
   * @param perhapsThere names that the output may have already, in which case the result's own copy
   *     is dropped
   */
  private void finish(Commit commit, Collection<String> perhapsThere) throws IOException {
    for (String name : perhapsThere) {
      FileStatus there = store.status(UserPaths.child(work.output, name));
      if (there != null && !there.isDirectory()) {
        store.delete(UserPaths.child(work.result, name));
      }
    }
    // The log goes first, so that whoever sees a merged file can learn what it holds.
    store.moveAll(filesIn(work.result, TableLog.FOLDER + "/"), work.result, work.output);
    Map<String, List<String>> removed =
        commit.removed.stream()
            .collect(
                groupingBy(
                    name -> name.substring(0, name.lastIndexOf('/') + 1), TreeMap::new, toList()));
    for (Map.Entry<String, List<String>> folder : removed.entrySet()) {
      swap(folder.getKey(), folder.getValue());
    }
    moveIn();
    end(commit);
  }

  /**
   * Moves one folder's new files in and then its old ones out, so that readers see both only
   * briefly.
   */
  private void swap(String folder, List<String> removed) throws IOException {
    Set<String> present = filesIn(work.output, folder);
    List<String> leaving = removed.stream().filter(present::contains).collect(toList());
    if (folder.equals(TableLog.FOLDER + "/")) {
      for (String name : leaving) {
        store.delete(UserPaths.child(work.output, name));
      }
      return;
    }
    for (String copied : filesIn(work.earlier, folder)) {
      if (present.contains(copied)) {
        store.delete(UserPaths.child(work.earlier, copied));
      }
    }
    store.moveAll(filesIn(work.result, folder), work.result, work.output);
    store.moveAll(leaving, work.output, work.earlier);
  }

  private Set<String> filesIn(Path root, String folder) throws IOException {
    return store.list(folder.isEmpty() ? root : UserPaths.child(root, folder)).stream()
        .filter(entry -> !entry.isDirectory())
        .map(entry -> folder + entry.getPath().getName())
        .collect(toSet());
  }

  private void moveIn() throws IOException {
    store.delete(new Path(work.result, WorkFolder.TEMPORARY));
    mergeIntoOutput(work.result);
  }

  private void end(Commit commit) throws IOException {
    for (WorkFolder other : work.others()) {
      markOvertaken(other, commit.isExclusive);
    }
    store.delete(work.finished);
  }

  /**
   * Finishes a final commit that was cut short, and undoes any other. May itself be cut short and
   * run again.
   */
  void recover() throws IOException {
    Commit commit = store.exists(work.commit) ? Commit.load(store, work.commit) : null;
    if (commit != null && commit.isFinal) {
      // An object store may have copied a file, and not yet deleted it.
      finish(commit, store.tree(work.result, WorkFolder.TEMPORARY::equals).keySet());
    } else {
      rollBack();
    }
  }

  private void giveOwnNames(Target target) throws IOException {
    Map<String, Boolean> inOutput = new HashMap<>();
    for (Map.Entry<String, FileStatus> entry :
        store.tree(work.result, WorkFolder.TEMPORARY::equals).entrySet()) {
      String name = entry.getKey();
      Path file = entry.getValue().getPath();
      if (entry.getValue().isDirectory()
          || name.contains(work.id())
          || !target.needsOwnName(name)) {
        continue;
      }
      String top = name.split("/", 2)[0];
      if (!inOutput.containsKey(top)) {
        inOutput.put(
            top, !Target.isSideOutput(name) || store.exists(UserPaths.child(work.output, top)));
      }
      if (requireNonNull(inOutput.get(top))) {
        store.move(
            file,
            UserPaths.child(
                file.getParent(), file.getName().replaceFirst("^\\.?[^.]*", "$0." + work.id())));
      }
    }
  }

  /** Refuses to mix the result with another. Tasks' own files in the output are allowed. */
  private void check(
      Commit commit, Map<String, FileStatus> newOrChanged, Map<String, FileStatus> result)
      throws IOException {
    boolean overtaken = store.exists(work.overtaken);
    boolean conflict = commit.isExclusive ? overtaken : store.exists(work.replaced);
    for (Map.Entry<String, FileStatus> change : newOrChanged.entrySet()) {
      String name = change.getKey();
      FileStatus sameName = result.get(name);
      boolean folder = change.getValue().isDirectory();
      conflict |=
          (commit.isExclusive || !WorkFolder.SUCCESS_FILES.contains(name))
              && (sameName == null
                  ? (commit.isExclusive || !folder) && commit.claimed.test(name)
                  : !sameName.isDirectory() || !folder);
    }
    if (conflict) {
      throw new FatalException(
          overtaken
              ? "Another run has published to "
                  + UserPaths.display(work.output)
                  + " while this one ran."
              : "Something else has written to "
                  + UserPaths.display(work.output)
                  + " while the job ran.");
    }
  }

  private void moveAside(Set<String> earlier) throws IOException {
    if (earlier.remove(WorkFolder.SUCCESS)) {
      store.moveAll(Collections.singleton(WorkFolder.SUCCESS), work.output, work.earlier);
    }
    store.moveAll(earlier, work.output, work.earlier);
  }

  private void mergeIntoOutput(Path folder) throws IOException {
    store.merge(folder, work.output, WorkFolder.SUCCESS::equals);
    if (store.exists(new Path(folder, WorkFolder.SUCCESS))) {
      store.moveAll(Collections.singleton(WorkFolder.SUCCESS), folder, work.output);
    }
  }

  private void markOvertaken(WorkFolder other, boolean replaced) {
    try {
      if (store.exists(other.started)) {
        store.write(other.overtaken, "");
        if (replaced) {
          store.write(other.replaced, "");
        }
      }
    } catch (IOException e) {
      // Another user's folder. That run will still meet this result's files.
    }
  }

  /** Undoes as much of {@link #publish} as was done. May itself be cut short and run again. */
  void rollBack() throws IOException {
    if (store.exists(work.commit)) {
      moveOut(Commit.load(store, work.commit));
    }
    if (store.exists(work.earlier)) {
      // An object store may have copied a file, and not yet deleted it.
      Map<String, FileStatus> present = store.tree(work.output, WorkFolder::isWork);
      for (Map.Entry<String, FileStatus> file :
          store.tree(work.earlier, name -> false).entrySet()) {
        FileStatus twin = present.get(file.getKey());
        if (twin != null && !twin.isDirectory() && twin.getLen() == file.getValue().getLen()) {
          store.delete(file.getValue().getPath());
        }
      }
      mergeIntoOutput(work.earlier);
      store.deleteIfEmpty(work.earlier);
    }
    store.delete(work.commit);
  }

  private void moveOut(Commit commit) throws IOException {
    Map<String, FileStatus> moved = store.tree(work.output, WorkFolder::isWork);
    Set<String> before = new HashSet<>(store.load(work.started).keySet());
    before.addAll(commit.removed);
    List<String> names = new ArrayList<>(commit.added.descendingSet());
    if (names.remove(WorkFolder.SUCCESS)) {
      names.add(0, WorkFolder.SUCCESS);
    }
    for (String name : names) {
      FileStatus entry = moved.get(name);
      if (entry == null) {
        continue;
      }
      if (entry.isDirectory()) {
        store.deleteIfEmpty(entry.getPath());
      } else if (!store.exists(UserPaths.child(work.result, name))) {
        store.moveAll(Collections.singleton(name), work.output, work.result);
      } else if (!before.contains(name) || store.exists(UserPaths.child(work.earlier, name))) {
        // An object store had copied it in. It is not an earlier file that had yet to leave.
        store.delete(entry.getPath());
      }
    }
  }
}
