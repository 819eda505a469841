package dev.annoop.runtime.internal.output.publish;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.MergeLog;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A folder's checkpoint: the files of its {@link ReadLog}, in {@code _annoop/}. */
public final class FolderLog implements Checkpoint {
  /** A file with this prefix says that a run has begun to add rows, and has not yet logged them. */
  private static final String ADDING = ".adding-";

  /** The same for a run that has begun to replace rows, and with them a part of the log. */
  private static final String REPLACING = ".replacing-";

  private final FileOps store;
  private final Path table;
  private final Path folder;
  private final LogCount count;

  public FolderLog(FileOps store, Path table) {
    this.store = store;
    this.table = table;
    this.folder = new Path(table, LogFiles.FOLDER);
    this.count = new LogCount(store, table, this);
  }

  /** Whether a path that is relative to the table is of the log. */
  static boolean holds(String name) {
    return UserPaths.isWithin(name, LogFiles.FOLDER);
  }

  @Override
  public Map<String, Long> parts() throws IOException {
    return files(ReadLog.NAME);
  }

  @Override
  public InputStream open(String part) throws IOException {
    return store.open(new Path(folder, part));
  }

  @Override
  public String describe(String part) {
    return new Path(folder, part).toString();
  }

  /**
   * From the oldest to the latest. Refuses a name that a later version may have given a meaning.
   */
  Map<String, Long> files(Pattern kind) throws IOException {
    Map<String, Long> lengths = new TreeMap<>();
    for (FileStatus file : store.list(folder, name -> !FileNames.isHidden(name))) {
      String name = file.getPath().getName();
      if (kind.matcher(name).matches()) {
        lengths.put(name, file.getLen());
      } else if (!ReadLog.NAME.matcher(name).matches() && !MergeLog.NAME.matcher(name).matches()) {
        throw LogFiles.newer(file.getPath(), "a kind of file that this one does not know");
      }
    }
    return lengths;
  }

  Path addingNote(WorkFolder work) {
    return new Path(folder, ADDING + work.id());
  }

  /** Leaves the marks by which a later run can tell that this one's rows are not all logged. */
  void startAdding(WorkFolder work) throws IOException {
    store.write(addingNote(work), "");
    count.expectFirstPart();
  }

  Path replacingNote(WorkFolder work) {
    return new Path(folder, REPLACING + work.id());
  }

  private List<FileStatus> notes(String... prefixes) throws IOException {
    return store.list(folder, name -> Stream.of(prefixes).anyMatch(name::startsWith));
  }

  /** The ids of the runs that have left such a note, and whose work has been deleted. */
  private List<String> abandoned(String prefix) throws IOException {
    List<String> ids = new ArrayList<>();
    for (FileStatus note : notes(prefix)) {
      String id = note.getPath().getName().substring(prefix.length());
      // A run that ends removes its note before its work.
      if (WorkFolder.all(store, table).stream().noneMatch(run -> run.id().equals(id))
          && store.exists(note.getPath())) {
        ids.add(id);
      }
    }
    return ids;
  }

  /** Refuses a log that may be of other rows than the table's, or of only some of them. */
  public void checkFitsRows() throws IOException {
    if (!abandoned(REPLACING).isEmpty()) {
      throw Refusal.of(
          "A run died while it replaced rows of %s, and its work has been deleted. Rebuild the"
              + " table: add --overwrite=all.",
          UserPaths.display(table));
    }
    count.check();
  }

  boolean hasPartOf(String run) throws IOException {
    return parts().keySet().stream().anyMatch(part -> part.contains(run));
  }

  /** Called under the lock, once a change of the log is complete. */
  void countParts() throws IOException {
    count.update();
  }

  Refusal halfAdded(String id, String lost) {
    return Refusal.of(
        "A run died while it added rows to %s, and %s been deleted. Delete each file and folder of"
            + " the table that has %s in its name, those in %s last. The next run then reads that"
            + " input again. Rebuild any table that has followed this one meanwhile.",
        UserPaths.display(table), lost, id, UserPaths.display(folder));
  }

  /** Whether no run is at work on the table, and none has died there. */
  public boolean isSettled() throws IOException {
    return WorkFolder.all(store, table).isEmpty() && notes(ADDING, REPLACING).isEmpty();
  }

  /** Refuses a table that has some of a run's rows, if nothing is left to add the others from. */
  void checkWhole() throws IOException {
    for (String id : abandoned(ADDING)) {
      if (!hasPartOf(id)) {
        throw halfAdded(id, "its work has");
      }
      store.delete(new Path(folder, ADDING + id));
    }
  }

  /** Leaves a run's addition in its work folder, where the job's committer finds it. */
  public static void note(ReadLog.Addition addition, WorkFolder work) throws IOException {
    addition.save(work.store.create(work.taken));
    work.store.save(work.logRead, Collections.singletonMap(Long.toString(addition.lastRead), ""));
  }

  /**
   * Puts the noted addition into the run's result, and returns the relative paths of the files that
   * it replaces. The caller holds the lock.
   */
  List<String> addTo(WorkFolder work, boolean rebuilds) throws IOException {
    long lastRead = Long.parseLong(store.load(work.logRead).firstKey());
    List<String> replaced =
        new ArrayList<>(
            ReadLog.Addition.load(store.open(work.taken), work.taken, lastRead)
                .change(work.id(), rebuilds, SkipLists.badFilesIn(work.result, store))
                .apply(
                    this,
                    part -> store.create(new Path(work.result, LogFiles.FOLDER + "/" + part))));
    if (rebuilds) {
      notes(ADDING, REPLACING).forEach(note -> replaced.add(note.getPath().getName()));
    }
    replaced.replaceAll(name -> LogFiles.FOLDER + "/" + name);
    return replaced;
  }

  /** Commits an addition that has no rows, in a work folder of its own. */
  public void addAlone(ReadLog.Addition addition, Configuration conf) throws IOException {
    WorkFolder work = WorkFolder.fresh(store, table, true);
    try {
      store.save(work.started, Collections.emptyMap());
      note(addition, work);
      PublishLock.inTurn(
          work,
          () -> {
            Cleanup.recoverDeadRuns(work, conf);
            List<String> replaced = addTo(work, false);
            work.moveIn(store.tree(work.result, name -> false), FolderLog::holds);
            store.deleteAll(replaced, table);
            countParts();
          });
    } finally {
      work.remove();
    }
  }
}
