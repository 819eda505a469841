package dev.annoop.runtime.internal.output;

import dev.annoop.runtime.internal.hadoop.FileNames;
import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.FatalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Applies a {@link Commit} to the output folder, or undoes it. The earlier {@code _SUCCESS} leaves
 * first and the new one comes last, and every step before the last can be undone.
 */
final class Publisher {

  private final WorkFolder work;
  private final FileOps store;

  Publisher(WorkFolder work) {
    this.work = work;
    this.store = work.store;
  }

  /** After a failure, {@link #rollBack} puts both outputs back where they were. */
  void publish(Target target) throws IOException {
    if (target.keepsSideOutputs()) {
      makeRoomBesideEarlierSideOutputs();
    }
    Map<String, FileStatus> result = store.tree(work.result, WorkFolder.TEMPORARY::equals);
    target.inspect(result);
    OutputSnapshot output =
        new OutputSnapshot(work, name -> result.containsKey(name) || target.reaches(name));
    Commit commit = target.planCommit(result, output);
    check(commit, output.newOrChanged(), result);
    // It is written under another name, so that a crash cannot leave half of it.
    Path temporary = new Path(work.manifests, "commit");
    commit.save(store, temporary);
    store.move(temporary, work.commit);
    moveAside(new TreeSet<>(commit.removed));
    store.delete(new Path(work.result, WorkFolder.TEMPORARY));
    mergeIntoOutput(work.result);
    for (WorkFolder other : work.others()) {
      markOvertaken(other);
    }
    store.delete(work.finished);
  }

  /** Earlier runs' side outputs and skip lists stay, so this run's get its id in their names. */
  private void makeRoomBesideEarlierSideOutputs() throws IOException {
    String id = work.name().substring(WorkFolder.PREFIX.length());
    for (FileStatus top : store.list(work.result)) {
      String name = top.getPath().getName();
      if (top.isDirectory()
          && FileNames.isHidden(name)
          && !WorkFolder.isWork(name)
          && store.exists(UserPaths.child(work.output, name))) {
        for (FileStatus entry : store.tree(top.getPath(), any -> false).values()) {
          Path file = entry.getPath();
          if (!entry.isDirectory()) {
            store.move(
                file,
                UserPaths.child(
                    file.getParent(), file.getName().replaceFirst("^\\.?[^.]*", "$0." + id)));
          }
        }
      }
    }
  }

  /** Refuses to mix the result with another. Tasks' own files in the output are allowed. */
  private void check(
      Commit commit, Map<String, FileStatus> newOrChanged, Map<String, FileStatus> result)
      throws IOException {
    boolean hasParts =
        commit.conditions.contains(Commit.Condition.NO_NEW_PARTS)
            && commit.added.stream().anyMatch(FileNames::isPart);
    boolean overtaken = store.exists(work.overtaken);
    boolean conflict = overtaken && commit.conditions.contains(Commit.Condition.FIRST_TO_PUBLISH);
    for (Map.Entry<String, FileStatus> change : newOrChanged.entrySet()) {
      FileStatus sameName = result.get(change.getKey());
      conflict |=
          sameName == null
              ? hasParts && FileNames.isPart(change.getKey())
              : !sameName.isDirectory() || !change.getValue().isDirectory();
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

  private void markOvertaken(WorkFolder other) {
    try {
      if (store.exists(other.started)) {
        store.write(other.overtaken, "");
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
    Set<String> before = store.load(work.started).keySet();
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
