package dev.annoop.runtime.internal.output.publish;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.spi.FatalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Checks and saves a {@link Commit}, applies it to the output folder, and recovers one that was cut
 * short. The caller holds the {@link PublishLock}.
 */
public final class Publisher {
  /** Parquet's list of the files and row groups below a folder. */
  private static final String SUMMARY = "_metadata";

  private static final Pattern PARQUET = Pattern.compile("(?i)\\.(parquet|parq|pq)$");

  private final WorkFolder work;
  private final FileOps store;
  private final FolderLog log;

  public Publisher(WorkFolder work) {
    this.work = work;
    this.store = work.store;
    this.log = new FolderLog(store, work.output);
  }

  /** After a failure, {@link #recover} puts the output right. */
  public Commit publish(Target target) throws IOException {
    target.prepare(work);
    giveOwnNames(target);
    List<String> oldLog =
        store.exists(work.taken) ? log.addTo(work, target.replacesAll()) : Collections.emptyList();
    Map<String, FileStatus> result = store.tree(work.result, WorkFolder.TEMPORARY::equals);
    Map<String, FileStatus> published = new HashMap<>();
    result.forEach((name, entry) -> published.put(FileNames.restored(name), entry));
    target.inspect(published);
    OutputSnapshot output =
        new OutputSnapshot(
            work,
            name -> target.removesFiles() || published.containsKey(name) || name.equals(SUMMARY),
            name -> published.containsKey(name) || target.mayRemoveIn(name));
    Commit commit = target.planCommit(result, output);
    commit.removed.addAll(oldLog);
    check(commit, output.newOrChanged(), published);
    if (commit.isFinal) {
      log.checkWhole();
    } else {
      Replacement.planMarks(commit, work);
    }
    if (published.keySet().stream().anyMatch(name -> PARQUET.matcher(name).find())) {
      dropSummaries(commit, output);
    }
    // It is written under another name, so that a crash cannot leave half of it.
    Path temporary = new Path(work.manifests, "commit");
    commit.save(store, temporary);
    store.move(temporary, work.commit);
    if (target instanceof Compaction) {
      moveLogIn(commit, result);
      ((Compaction) target).swap(work, result.keySet());
    } else if (commit.isFinal) {
      append(commit, withoutCopies(result, WorkFolder.SUCCESS_FILES));
    } else {
      Replacement replacement = new Replacement(work, commit);
      replacement.swap(result);
      replacement.finish();
    }
    end(commit);
    return commit;
  }

  /**
   * Finishes a commit that has come too far to be undone, and undoes any other. May itself be cut
   * short and run again.
   */
  void recover() throws IOException {
    Commit commit = Commit.load(store, work.commit);
    if (!commit.isFinal && !store.exists(work.swapped)) {
      new Replacement(work, commit).rollBack();
      return;
    }
    if (commit.isFinal) {
      Map<String, FileStatus> result = store.tree(work.result, WorkFolder.TEMPORARY::equals);
      if (Compaction.hasMade(commit)) {
        result.keySet().removeIf(name -> !FolderLog.holds(name));
        moveLogIn(commit, withoutCopies(result, result.keySet()));
        Compaction.mend(work, commit);
      } else {
        checkNoneLost(commit, result.keySet());
        append(commit, withoutCopies(result, result.keySet()));
        LoggerFactory.getLogger(Publisher.class)
            .warn(
                "A run died while it added to {}. The rest of its rows have now been added.",
                UserPaths.display(work.output));
      }
    } else {
      new Replacement(work, commit).finish();
    }
    end(commit);
  }

  /** A log that still waits must not come in without all of its rows. */
  private void checkNoneLost(Commit commit, Set<String> waiting) throws IOException {
    if (!store.exists(work.taken) || log.hasPartOf(work.id())) {
      return;
    }
    for (String name : commit.added.keySet()) {
      if (!commit.addsFolder(name)
          && !waiting.contains(name)
          && (FileNames.isVisible(name) || FolderLog.holds(name))
          && !FileNames.isChecksum(FileNames.nameOf(name))
          && !store.exists(UserPaths.child(work.output, FileNames.restored(name)))) {
        throw log.halfAdded(work.id(), "some of its files have");
      }
    }
  }

  /**
   * Leaves out those of the named files that the output has already. An object store may have
   * copied a file, and not yet deleted it.
   */
  private Map<String, FileStatus> withoutCopies(
      Map<String, FileStatus> result, Collection<String> names) throws IOException {
    Map<String, FileStatus> missing = new TreeMap<>(result);
    for (String name : names) {
      FileStatus there = store.status(UserPaths.child(work.output, FileNames.restored(name)));
      if (there != null && !there.isDirectory()) {
        missing.remove(name);
      }
    }
    return missing;
  }

  /** The log comes after the rows, so that it never claims a file whose rows could be lost. */
  private void append(Commit commit, Map<String, FileStatus> result) throws IOException {
    boolean logs = store.exists(work.taken);
    if (logs) {
      log.startAdding(work);
    }
    work.moveIn(result, name -> !FolderLog.holds(name) && !name.equals(WorkFolder.SUCCESS));
    moveLogIn(commit, result);
    if (logs) {
      store.delete(log.addingNote(work));
    }
    work.moveIn(result, WorkFolder.SUCCESS::equals);
  }

  private void moveLogIn(Commit commit, Map<String, FileStatus> result) throws IOException {
    work.moveIn(result, FolderLog::holds);
    store.deleteAll(
        commit.removed.stream().filter(FolderLog::holds).collect(toList()), work.output);
  }

  private void end(Commit commit) throws IOException {
    if (store.exists(work.taken)) {
      log.countParts();
    }
    for (WorkFolder other : work.others()) {
      markOvertaken(other, commit.isExclusive);
    }
    store.delete(work.finished);
  }

  /** A summary that outlives a change of its files makes its readers miss rows, or fail. */
  private void dropSummaries(Commit commit, OutputSnapshot output) throws IOException {
    List<Path> summaries = new ArrayList<>();
    for (Path table : work.visibleTablesAbove()) {
      summaries.add(new Path(table, SUMMARY));
    }
    output
        .entries()
        .forEach(
            (name, entry) -> {
              if (FileNames.nameOf(name).equals(SUMMARY)
                  && !commit.isExclusive
                  && !commit.removed.contains(name)) {
                summaries.add(entry.getPath());
              }
            });
    for (Path summary : summaries) {
      FileStatus status = store.status(summary);
      if (status != null && status.isFile()) {
        store.delete(summary);
      }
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
    boolean isSuperseded = commit.isExclusive ? overtaken : store.exists(work.replaced);
    if (isSuperseded
        || newOrChanged.entrySet().stream()
            .anyMatch(
                change ->
                    isInTheWay(
                        change.getKey(), change.getValue(), commit, result.get(change.getKey())))) {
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

  /**
   * Whether something that has appeared since the run began would be overwritten by the result, or
   * be read as part of it.
   *
   * @param sameName what the result has under that name
   */
  private static boolean isInTheWay(
      String name, FileStatus appeared, Commit commit, @Nullable FileStatus sameName) {
    if (!commit.isExclusive && WorkFolder.SUCCESS_FILES.contains(name)) {
      return false;
    }
    if (sameName != null) {
      return !sameName.isDirectory() || !appeared.isDirectory();
    }
    return (commit.isExclusive || !appeared.isDirectory()) && commit.mustStayFree.test(name);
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
}
