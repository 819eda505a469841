package dev.annoop.runtime.internal.output.publish;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.Destination;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.security.AccessControlException;

/**
 * One run's hidden folder inside the output. The files in it say how far the run has come, to the
 * run itself after a crash and to other runs onto the same output.
 */
public final class WorkFolder {
  static final String PREFIX = FileNames.WORK_PREFIX;
  public static final String SUCCESS = FileOutputCommitter.SUCCEEDED_FILE_NAME;
  static final List<String> SUCCESS_FILES =
      Collections.unmodifiableList(Arrays.asList(FileNames.checksumOf(SUCCESS), SUCCESS));
  static final String TEMPORARY = FileOutputCommitter.PENDING_DIR_NAME;

  public final FileOps store;
  public final Path path;
  public final Path output;

  /** Where the format's own committer puts the result. */
  public final Path result;

  /** Where the earlier output waits while the result moves in. */
  final Path earlier;

  /** For each committed task, a file that lists what it wrote. */
  public final Path manifests;

  /** For each task, the files that the format's own committer knows nothing of. */
  public final Path loose;

  /** The side outputs of a workflow's earlier steps. */
  public final Path carried;

  /** Lists what the output held when the run began. Without it, the work has been removed. */
  public final Path started;

  /** While this exists, the result is finished but not published, and nothing may delete it. */
  public final Path finished;

  /** The lock file of the {@link PublishLock}. */
  final Path publishing;

  /** Holds the {@link Commit}, from just before the first file moves. */
  final Path commit;

  /** Says that all files of a {@link Replacement} have moved, so that it is not undone. */
  final Path swapped;

  /** Another run leaves this when it has published. */
  public final Path overtaken;

  /** It leaves this one too if it has replaced the whole folder. */
  final Path replaced;

  /**
   * Under {@code --only-new}, the input files that the run takes, and how far it has read the
   * table's log.
   */
  public final Path taken;

  public final Path logRead;

  /** Locked for as long as a run on the local disk and the local runner lives. */
  public final Path running;

  private final List<Path> removable = new ArrayList<>();
  private boolean guardsEarlier;

  public WorkFolder(FileOps store, Path path) {
    this.store = store;
    this.path = path;
    this.output = path.getParent();
    this.earlier = new Path(path, "earlier");
    this.finished = new Path(path, "finished");
    // They are removed in this order.
    this.started = own("started");
    this.result = own("result");
    this.manifests = own("manifests");
    this.loose = own("loose");
    this.carried = own("carried");
    Collections.addAll(
        removable, SkipLists.folderIn(path), new Path(path, Destination.LARGE_RECORDS));
    this.publishing = own("publishing");
    this.commit = own("commit");
    this.swapped = own("swapped");
    this.overtaken = own("overtaken");
    this.replaced = own("replaced");
    this.taken = own("taken");
    this.logRead = own("log-read");
    this.running = own("running");
  }

  private Path own(String name) {
    Path entry = new Path(path, name);
    removable.add(entry);
    return entry;
  }

  /** The folder for a new run. It does not exist yet. */
  public static WorkFolder fresh(FileOps store, Path output, boolean shared) {
    return new WorkFolder(
        store, new Path(output, PREFIX + newId() + (shared ? FileNames.SHARED_SUFFIX : "")));
  }

  public static String newId() {
    return String.format(
        Locale.ROOT, "%011x%08x", System.currentTimeMillis(), new SecureRandom().nextInt());
  }

  /** Whoever may write a partition need not be allowed to look into its table. */
  public List<Path> visibleTablesAbove() throws IOException {
    List<Path> tables = new ArrayList<>();
    try {
      for (Path table : UserPaths.tablesAbove(output)) {
        List<WorkFolder> unused = all(store, table);
        tables.add(table);
      }
    } catch (AccessDeniedException | AccessControlException e) {
      // The tables further up are of no use without this one.
    }
    return tables;
  }

  public static WorkFolder of(Configuration conf) throws IOException {
    Path path = new Path(destination(conf).workFolder);
    return new WorkFolder(new FileOps(path, conf), path);
  }

  public static Destination destination(Configuration conf) {
    return requireNonNull(JobRuntime.of(conf).plan.destination);
  }

  /** The work folders in an output, of runs that are live or dead. */
  public static List<WorkFolder> all(FileOps store, Path output) throws IOException {
    List<WorkFolder> all = new ArrayList<>();
    for (FileStatus entry : store.list(output, name -> name.startsWith(PREFIX))) {
      if (entry.isDirectory()) {
        all.add(new WorkFolder(store, new Path(output, entry.getPath().getName())));
      }
    }
    return all;
  }

  public List<WorkFolder> others() throws IOException {
    List<WorkFolder> others = all(store, output);
    others.removeIf(other -> other.name().equals(name()));
    return others;
  }

  /** Whether a relative path in the output is some run's work, and no part of a result. */
  public static boolean isWork(String name) {
    return name.startsWith(PREFIX) || UserPaths.isWithin(name, TEMPORARY);
  }

  public String name() {
    return path.getName();
  }

  /** What tells the run from all others. A later run's sorts later. */
  public String id() {
    return idOf(path);
  }

  public static String idOf(Path workFolder) {
    return workFolder.getName().substring(PREFIX.length()).replace(FileNames.SHARED_SUFFIX, "");
  }

  /** Publishes the chosen ones of the result's files and folders. */
  public void moveIn(Map<String, FileStatus> entries, Predicate<String> chosen) throws IOException {
    List<String> files = new ArrayList<>();
    Set<String> emptyFolders = new HashSet<>();
    entries.forEach(
        (name, entry) -> {
          if (chosen.test(name) && entry.isDirectory()) {
            emptyFolders.add(name + "/");
          } else if (chosen.test(name)) {
            files.add(name);
          }
        });
    entries.keySet().forEach(name -> emptyFolders.remove(FileNames.folderOf(name)));
    store.makeFolders(output, emptyFolders);
    store.moveAll(files, result, output, FileNames::restored);
  }

  /** Moves files out of the output. Their own folders no longer guard them, so this one does. */
  void moveAside(Collection<String> files) throws IOException {
    if (!files.isEmpty() && !guardsEarlier) {
      store.makePrivateFolder(earlier);
      guardsEarlier = true;
    }
    store.moveAll(files, output, earlier, FileNames::aside);
  }

  public boolean isFinished() throws IOException {
    return store.exists(finished);
  }

  /** Whether only the clean-up is left to do. */
  public boolean isPublished() throws IOException {
    return store.exists(commit) && !isFinished();
  }

  /** Whether some files have moved, so that the output is neither the old one nor the new. */
  public boolean isHalfPublished() throws IOException {
    return store.exists(commit) && isFinished();
  }

  /** Says where a finished result is, and the earlier output if that has moved. */
  public String whereabouts() throws IOException {
    String where = UserPaths.display(result);
    String folder = UserPaths.display(output);
    boolean split = store.exists(commit);
    StringBuilder text = new StringBuilder("The new result is in ").append(where);
    if (split) {
      text.append(", but for the files that have moved to ").append(folder);
    } else if (store.exists(new Path(result, TEMPORARY))) {
      text.append(", some of it below " + TEMPORARY);
    }
    if (split && !store.list(earlier).isEmpty()) {
      text.append(". The earlier output is in ").append(UserPaths.display(earlier));
      text.append(", but for the files that have yet to leave ").append(folder);
    }
    return text.append('.').toString();
  }

  /** Removes what Annoop made here. An earlier output that could not go to the trash stays. */
  public void remove() throws IOException {
    for (Path entry : removable) {
      store.delete(entry);
    }
    store.deleteIfEmpty(earlier);
    store.deleteIfEmpty(path);
  }
}
