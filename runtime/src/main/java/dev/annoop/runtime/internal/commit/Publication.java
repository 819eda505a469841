package dev.annoop.runtime.internal.commit;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.skip.SkipLedger;
import dev.annoop.runtime.internal.spec.Destination;
import dev.annoop.runtime.internal.spec.Overwrite;
import dev.annoop.runtime.internal.spec.StepLinks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Moves a finished result into the output folder. The earlier {@code _SUCCESS} leaves first and the
 * new one comes last, and every step before the last can be undone.
 */
final class Publication {
  private static final int CLAIM_TRIES = 100;
  private static final long CLAIM_PAUSE_MILLIS = 20;

  private final WorkFolder work;
  private final Store store;

  Publication(WorkFolder work) {
    this.work = work;
    this.store = work.store;
  }

  /** After a failure, {@link #rollBack} puts both outputs back where they were. */
  void publish(Destination destination, int partitionDepth) throws IOException {
    Overwrite overwrite = destination.overwrite;
    claim();

    NavigableMap<String, FileStatus> result = store.tree(work.result, WorkFolder.TEMPORARY::equals);
    Predicate<String> replaced =
        name ->
            overwrite != Overwrite.PARTITIONS
                || isReplaced(name, result, destination.sideFolders, partitionDepth);
    Contents contents = new Contents(work, replaced.or(result::containsKey));
    Map<String, FileStatus> arrivals = contents.arrivals();
    checkNoRival(arrivals, result);
    // A format that writes no files, such as one for a database, replaces none.
    if (overwrite == Overwrite.PARTITIONS
        || (overwrite == Overwrite.ALL && (store.exists(work.result) || !arrivals.isEmpty()))) {
      moveAside(contents.earlierOutput(replaced));
    }
    moveIn(result);
    for (WorkFolder other : work.others()) {
      tell(other);
    }
    store.delete(work.finished);
  }

  /** Side outputs and skip lists tell of one run, so an earlier run's go too. */
  private static boolean isReplaced(
      String name, Map<String, FileStatus> result, Set<String> sideFolders, int depth) {
    List<String> names = Arrays.asList(name.split("/", -1));
    String top = names.get(0);
    if (FileNames.isHidden(top)) {
      return WorkFolder.isWork(name)
          || result.containsKey(top)
          || top.equals(WorkFolder.SUCCESS)
          || top.equals(SkipLedger.FOLDER)
          || StepLinks.isFolder(top)
          || sideFolders.contains(top);
    }
    return names.size() >= depth && result.containsKey(String.join("/", names.subList(0, depth)));
  }

  /**
   * Needs no atomic create: of two runs that both leave a mark and then look, one sees the other.
   */
  private void claim() throws IOException {
    store.write(work.publishing, "");
    for (int tries = 1; ; tries++) {
      SortedSet<String> rivals = new TreeSet<>();
      for (WorkFolder other : work.others()) {
        if (other.isPublishing()) {
          rivals.add(other.name());
        }
      }
      if (rivals.isEmpty()) {
        return;
      }
      // If each sees the other, the first by name waits and the other gives way.
      if (rivals.first().compareTo(work.name()) < 0 || tries == CLAIM_TRIES) {
        throw new Refusal("Another run is publishing to " + UserPaths.display(work.output) + ".");
      }
      try {
        Thread.sleep(CLAIM_PAUSE_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("Interrupted", e);
      }
    }
  }

  /**
   * Tasks may write files of their own straight to the output, but a result is not mixed with
   * another.
   */
  private void checkNoRival(Map<String, FileStatus> arrivals, Map<String, FileStatus> result)
      throws IOException {
    boolean hasParts = result.keySet().stream().anyMatch(FileNames::isPart);
    boolean rival = store.exists(work.overtaken);
    for (Map.Entry<String, FileStatus> arrival : arrivals.entrySet()) {
      FileStatus namesake = result.get(arrival.getKey());
      rival |=
          namesake == null
              ? hasParts && FileNames.isPart(arrival.getKey())
              : !namesake.isDirectory() || !arrival.getValue().isDirectory();
    }
    if (rival) {
      throw new Refusal(
          "Output "
              + UserPaths.display(work.output)
              + " was created by something else while the job ran.");
    }
  }

  private void moveAside(List<String> earlier) throws IOException {
    for (WorkFolder other : work.others()) {
      if (other.isFinished()) {
        earlier.remove(other.name());
      }
    }
    if (earlier.remove(WorkFolder.SUCCESS)) {
      store.moveAll(Collections.singleton(WorkFolder.SUCCESS), work.output, work.earlier);
    }
    store.moveAll(earlier, work.output, work.earlier);
  }

  private void moveIn(Map<String, FileStatus> result) throws IOException {
    // Written under another name, so that a crash cannot leave half a list.
    Path list = new Path(work.receipts, "all");
    store.save(list, Contents.stamps(result));
    store.move(list, work.movingIn);
    store.delete(new Path(work.result, WorkFolder.TEMPORARY));
    mergeIntoOutput(work.result);
  }

  private void mergeIntoOutput(Path folder) throws IOException {
    store.merge(folder, work.output, WorkFolder.SUCCESS::equals);
    if (store.exists(new Path(folder, WorkFolder.SUCCESS))) {
      store.moveAll(Collections.singleton(WorkFolder.SUCCESS), folder, work.output);
    }
  }

  private void tell(WorkFolder other) {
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
    if (store.exists(work.movingIn)) {
      moveOut(store.load(work.movingIn));
      store.delete(work.movingIn);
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
    store.delete(work.publishing);
  }

  private void moveOut(NavigableMap<String, String> result) throws IOException {
    Map<String, FileStatus> moved = store.tree(work.output, WorkFolder::isWork);
    List<String> names = new ArrayList<>(result.descendingKeySet());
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
      } else if (store.exists(UserPaths.child(work.result, name))) {
        store.delete(entry.getPath());
      } else {
        store.moveAll(Collections.singleton(name), work.output, work.result);
      }
    }
  }
}
