package dev.annoop.runtime.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.row.PartitionFolders;
import dev.annoop.runtime.internal.spec.Overwrite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Moves a finished result into the output folder. The earlier {@code _SUCCESS} leaves first and the
 * new one comes last, and every step before the last can be undone.
 */
final class Publication {

  private final WorkFolder work;
  private final Store store;

  Publication(WorkFolder work) {
    this.work = work;
    this.store = work.store;
  }

  /** After a failure, {@link #rollBack} puts both outputs back where they were. */
  void publish(Overwrite overwrite, @Nullable PartitionFolders layout) throws IOException {
    if (overwrite == Overwrite.PARTITIONS) {
      makeRoomBesideEarlierSideOutputs();
    }
    NavigableMap<String, FileStatus> result = store.tree(work.result, WorkFolder.TEMPORARY::equals);
    ReplacedPartitions partitions =
        overwrite == Overwrite.PARTITIONS
            ? new ReplacedPartitions(requireNonNull(layout), result)
            : null;
    Contents contents =
        new Contents(
            work,
            name ->
                partitions == null
                    || WorkFolder.isWork(name)
                    || result.containsKey(name)
                    || partitions.reaches(name));
    Map<String, FileStatus> arrivals = contents.arrivals();
    checkNoRival(arrivals, result);
    if (partitions != null) {
      moveAside(contents.earlierOutput(partitions::replaces));
    } else if (overwrite == Overwrite.ALL && (store.exists(work.result) || !arrivals.isEmpty())) {
      // A format that writes no files, such as one for a database, replaces none.
      moveAside(contents.earlierOutput((name, entry) -> true));
    }
    moveIn(result);
    for (WorkFolder other : work.others()) {
      tell(other);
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

  /**
   * Tasks may write files of their own straight to the output, but a result is not mixed with
   * another.
   */
  private void checkNoRival(Map<String, FileStatus> arrivals, Map<String, FileStatus> result)
      throws IOException {
    boolean hasParts = result.keySet().stream().anyMatch(FileNames::isPart);
    boolean overtaken = store.exists(work.overtaken);
    boolean rival = overtaken;
    for (Map.Entry<String, FileStatus> arrival : arrivals.entrySet()) {
      FileStatus namesake = result.get(arrival.getKey());
      rival |=
          namesake == null
              ? hasParts && FileNames.isPart(arrival.getKey())
              : !namesake.isDirectory() || !arrival.getValue().isDirectory();
    }
    if (rival) {
      throw new Refusal(
          overtaken
              ? "Another run has published to "
                  + UserPaths.display(work.output)
                  + " while this one ran."
              : "Something else has written to "
                  + UserPaths.display(work.output)
                  + " while the job ran.");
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
