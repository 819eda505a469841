package dev.annoop.runtime.internal.output.publish;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.files.Access;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.Stores;
import dev.annoop.runtime.internal.files.UserPaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * Applies a commit that replaces files, and undoes one that was cut short. Only files move, so a
 * folder keeps all that is set on it. The earlier {@code _SUCCESS} leaves first, and the new one
 * comes last.
 */
final class Replacement {
  private final WorkFolder work;
  private final FileOps store;
  private final Commit commit;
  private final Path note;

  Replacement(WorkFolder work, Commit commit) {
    this.work = work;
    this.store = work.store;
    this.commit = commit;
    note = new FolderLog(store, work.output).replacingNote(work);
  }

  /** Marks each folder whose rows change, unless the output is new and so has no readers. */
  static void planMarks(Commit commit, WorkFolder work) {
    if (commit.isExclusive && commit.removed.isEmpty()) {
      return;
    }
    List<String> files = new ArrayList<>();
    for (String name : commit.added.keySet()) {
      if (!commit.addsFolder(name) && FileNames.isVisible(name)) {
        files.add(FileNames.restored(name));
      }
    }
    Set<String> folders = files.stream().map(FileNames::folderOf).collect(toSet());
    for (String name : commit.removed) {
      if (FileNames.isVisible(name) && folders.add(FileNames.folderOf(name))) {
        files.add(name);
      }
    }
    // No mark can stand in a folder whose place a file has now, or will have.
    for (String name : commit.removed) {
      if (commit.addsFolder(name)) {
        files.removeIf(file -> file.startsWith(name + "/"));
      }
    }
    for (String folder : foldersInTheWay(commit)) {
      files.removeIf(file -> file.startsWith(folder + "/"));
    }
    commit.marks.addAll(SwapMarks.namesFor(files, FileNames.HALF_REPLACED, work));
  }

  private static List<String> foldersInTheWay(Commit commit) {
    return commit.emptied.stream()
        .filter(
            name ->
                commit.added.containsKey(name) || commit.added.containsKey(FileNames.aside(name)))
        .collect(toList());
  }

  /** Once this has returned, the commit is no longer undone. */
  void swap(Map<String, FileStatus> result) throws IOException {

    if (store.exists(work.taken)) {
      store.write(note, "");
    }
    Set<String> leaving = new TreeSet<>(commit.removed);
    if (leaving.remove(WorkFolder.SUCCESS)) {
      work.moveAside(Collections.singleton(WorkFolder.SUCCESS));
    }
    store.makeFolders(work.output, commit.predecessors.keySet());
    Access.copy(commit.predecessors, work.output, store);
    SwapMarks.put(commit.marks, work);
    work.moveAside(leaving);
    for (String folder : foldersInTheWay(commit)) {
      commit.emptied.subSet(folder, true, folder + "0", false).descendingSet().stream()
          .filter(name -> UserPaths.isWithin(name, folder))
          .forEach(name -> store.deleteIfEmpty(UserPaths.child(work.output, name)));
    }
    work.moveIn(result, name -> !name.equals(WorkFolder.SUCCESS));
    store.write(work.swapped, "");
  }

  /** Shows readers that the output is whole. May be cut short and run again. */
  void finish() throws IOException {
    store.deleteAll(commit.marks, work.output);
    store.delete(note);
    for (String name : commit.emptied.descendingSet()) {
      Path folder = UserPaths.child(work.output, name);
      if (WorkFolder.isWork(name)) {
        // What cannot be removed is named in the summary.
        IOUtils.closeStream(() -> store.delete(folder));
      } else if (!commit.added.containsKey(name)
          && !commit.added.containsKey(FileNames.aside(name))) {
        store.deleteIfEmpty(folder);
      }
    }
    moveSuccess(work.result);
  }

  /** An object store may have copied it, and not yet deleted it. */
  private void moveSuccess(Path from) throws IOException {
    Path waiting = new Path(from, WorkFolder.SUCCESS);
    Path mark = new Path(work.output, WorkFolder.SUCCESS);
    if (!store.exists(waiting)) {
      return;
    }
    if (store.exists(mark)) {
      store.delete(waiting);
    } else {
      store.move(waiting, mark);
    }
  }

  /** Undoes as much of {@link #swap} as was done. May itself be cut short and run again. */
  void rollBack() throws IOException {
    new Undoing().run();
    if (store.exists(note)) {
      store.delete(note);
      store.deleteIfEmpty(note.getParent());
    }
    store.delete(work.commit);
  }

  /** One try at a rollback, which goes by where each file is now. */
  private final class Undoing {
    private final Map<String, String> before = store.load(work.started);
    private final NavigableMap<String, FileStatus> now =
        store.tree(work.output, WorkFolder::isWork);
    private final NavigableMap<String, FileStatus> aside = store.tree(work.earlier, name -> false);
    private final Set<String> waiting = store.tree(work.result, name -> false).keySet();
    private final long lastCopy = lastCopy();
    private final Set<String> takenOver = foldersTakenOver();

    Undoing() throws IOException {}

    /** An object store has given the moved files new times, from before the run's lease ran out. */
    private long lastCopy() throws IOException {
      if (!Stores.isObjectStore(work.output, store.fs)) {
        return Long.MIN_VALUE;
      }
      FileStatus lease = store.status(work.publishing);
      return lease == null
          ? Long.MAX_VALUE
          : lease.getModificationTime() + PublishLock.LEASE_MILLIS;
    }

    void run() throws IOException {
      moveResultOut();
      for (String name : commit.added.descendingKeySet()) {
        FileStatus entry = now.get(name);
        if (entry != null
            && entry.isDirectory()
            && !OutputSnapshot.FOLDER.equals(before.get(name))) {
          store.deleteAll(commit.marks.subSet(name + "/", name + "0"), work.output);
          store.deleteIfEmpty(entry.getPath());
        }
      }
      moveEarlierBack();
      store.deleteAll(commit.marks, work.output);
      moveSuccess(work.earlier);
      for (Map.Entry<String, FileStatus> entry : aside.descendingMap().entrySet()) {
        if (entry.getValue().isDirectory()) {
          store.deleteIfEmpty(entry.getValue().getPath());
        }
      }
      store.deleteIfEmpty(work.earlier);
    }

    /**
     * The folders that someone has deleted or rewritten since the swap stopped. They stay as they
     * are. A folder that has lost only its marks is still this commit's.
     */
    private Set<String> foldersTakenOver() {
      Set<String> unmarked = new HashSet<>();
      for (String mark : commit.marks) {
        if (!now.containsKey(mark)) {
          unmarked.add(FileNames.folderOf(mark));
        }
      }
      // These folders are not empty, or should not be.
      Set<String> filled = new HashSet<>();
      Stream.concat(
              commit.removed.stream().filter(name -> !aside.containsKey(FileNames.aside(name))),
              commit.added.keySet().stream()
                  .filter(name -> !waiting.contains(name) && !commit.addsFolder(name)))
          .filter(FileNames::isVisible)
          .forEach(name -> filled.add(FileNames.folderOf(name)));
      Set<String> witnessed = new HashSet<>();
      now.forEach(
          (name, entry) -> {
            if (!entry.isDirectory() && FileNames.isVisible(name) && !commit.marks.contains(name)) {
              (isOfCommit(name, entry) ? witnessed : filled).add(FileNames.folderOf(name));
            }
          });
      unmarked.removeIf(
          folder -> witnessed.contains(folder) || (!filled.contains(folder) && exists(folder)));
      return unmarked;
    }

    /** Whether it is one of the old files or of the new, and not one that only has such a name. */
    private boolean isOfCommit(String name, FileStatus file) {
      return Stream.of(
              commit.removed.contains(name) ? before.get(name) : null,
              commit.added.get(name),
              commit.added.get(FileNames.aside(name)))
          .filter(Objects::nonNull)
          .anyMatch(
              stamp ->
                  stamp.equals(OutputSnapshot.stamp(file))
                      || (file.getModificationTime() <= lastCopy
                          && stamp.startsWith(file.getLen() + " ")));
    }

    private boolean exists(String folder) {
      return folder.isEmpty() || now.containsKey(folder.substring(0, folder.length() - 1));
    }

    private boolean isTakenOver(String file) {
      return takenOver.contains(FileNames.folderOf(file));
    }

    private void moveResultOut() throws IOException {
      for (String staged : commit.added.keySet()) {
        String name = FileNames.restored(staged);
        FileStatus entry = now.get(name);
        if (entry == null
            || entry.isDirectory()
            || isTakenOver(name)
            || !commit.mayHaveAdded(staged, entry)) {
          continue;
        }
        if (!waiting.contains(staged)) {
          store.moveAll(Collections.singleton(name), work.output, work.result, any -> staged);
          now.remove(name);
        } else if (aside.containsKey(FileNames.aside(name))
            || (!before.containsKey(name) && !commit.removed.contains(name))) {
          // An object store had copied it in. It is not an earlier file that had yet to leave.
          store.delete(entry.getPath());
          now.remove(name);
        }
      }
    }

    /** The files of a folder that was taken over stay aside, and so go to the trash. */
    private void moveEarlierBack() throws IOException {
      List<String> returning = new ArrayList<>();
      for (Map.Entry<String, FileStatus> file : aside.entrySet()) {
        String name = FileNames.restored(file.getKey());
        FileStatus twin = now.get(name);
        if (file.getValue().isDirectory() || name.equals(WorkFolder.SUCCESS) || isTakenOver(name)) {
          continue;
        }
        if (twin == null || twin.isDirectory()) {
          returning.add(file.getKey());
        } else if (twin.getLen() == file.getValue().getLen()) {
          // An object store had copied it, and not yet deleted it.
          store.delete(file.getValue().getPath());
        }
      }
      store.moveAll(returning, work.earlier, work.output, FileNames::restored);
    }
  }
}
