package dev.annoop.runtime.internal.commit;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.skip.SkipLedger;
import dev.annoop.runtime.internal.spec.Destination;
import dev.annoop.runtime.internal.spec.Overwrite;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** The job's output folder, as the client sees it: what may be replaced, and what a run left. */
public final class OutputFolder {

  private final Configuration conf;
  private final Path path;
  private final String identity;
  private final Store store;
  private final Overwrite overwrite;

  /** What the names of the partitions' folders start with, from the outer one in. */
  private final List<String> partitions;

  private final WorkFolder work;
  private Map<String, FileStatus> found = Collections.emptyMap();
  private int createdFolders;

  /** Refuses a path that this run may not write to. */
  public OutputFolder(
      String typed, Overwrite overwrite, List<String> partitions, Configuration conf)
      throws IOException {
    Path qualified = UserPaths.qualify(typed, conf);
    this.conf = conf;
    this.identity = UserPaths.identity(qualified, conf);
    this.path = UserPaths.isLocal(identity) ? new Path(identity) : qualified;
    this.store = new Store(path, conf);
    this.overwrite = overwrite;
    this.partitions = partitions;
    this.work =
        new WorkFolder(
            store,
            new Path(path, WorkFolder.PREFIX + Long.toHexString(new SecureRandom().nextLong())));
    Configuration trial = Classes.copy(conf);
    trial.set(FileOutputFormat.OUTDIR, path.toString());
    if (!path.toString().equals(trial.get(FileOutputFormat.OUTDIR))) {
      throw new Refusal(
          "Hadoop would expand the ${...} in the output path " + this + ". Choose another.");
    }
    checkReplaceable();
  }

  public Path path() {
    return path;
  }

  private void checkReplaceable() throws IOException {
    if (!store.exists(path)) {
      return;
    }
    boolean folder = store.fs.getFileStatus(path).isDirectory() && !path.isRoot();
    List<WorkFolder> runs = folder ? WorkFolder.all(store, path) : Collections.emptyList();
    for (WorkFolder run : runs) {
      if (run.isPublishing()) {
        throw new Refusal(
            "Another run is publishing to "
                + this
                + ", or died doing so. "
                + run.whereabouts()
                + " If it died, take what you need and delete "
                + UserPaths.display(run.path)
                + ".");
      }
    }
    if (overwrite != Overwrite.NOTHING) {
      if (!folder
          || !(store.exists(new Path(path, WorkFolder.SUCCESS)) || holdsOnlyParts(path, ""))) {
        throw new Refusal(
            "Output "
                + this
                + " is not a job's output: --overwrite replaces only a folder that is empty, holds"
                + " _SUCCESS, or holds nothing but part files.");
      }
    } else if (runs.isEmpty()
        || !store.list(path).stream()
            .allMatch(entry -> WorkFolder.isWork(entry.getPath().getName()))) {
      throw new Refusal(
          "Output "
              + this
              + " already exists. Choose another folder, or add --overwrite"
              + (partitions.isEmpty() && !holdsPartitions()
                  ? "."
                  : "=partitions or --overwrite=all."));
    }
  }

  /** Stops at the first other file, since a mistyped output may be a huge tree. */
  private boolean holdsOnlyParts(Path folder, String prefix) throws IOException {
    for (FileStatus entry : store.list(folder)) {
      String name = prefix + entry.getPath().getName();
      if (!WorkFolder.isWork(name)
          && !name.equals(SkipLedger.FOLDER)
          && !Contents.isTrash(name)
          && !(entry.isDirectory()
              ? holdsOnlyParts(entry.getPath(), name + "/")
              : FileNames.isOfTask(name))) {
        return false;
      }
    }
    return true;
  }

  /** Refuses a file that the job needs and that replacing the output would destroy. */
  public void checkApart(Path needed) throws IOException {
    if (UserPaths.isWithin(UserPaths.identity(needed, conf), identity)) {
      throw holds(needed);
    }
  }

  private static Refusal holds(Object needed) {
    return new Refusal(
        "The output folder holds "
            + UserPaths.display(needed)
            + ", which the job reads. Choose another.");
  }

  /**
   * Creates the work folder. From here on, a run that does not succeed must call {@link #abandon}.
   *
   * @param needed the full paths of all that the job reads
   * @param sideFolders those of the side outputs that the run could write
   */
  public Destination open(Iterator<String> needed, Collection<String> sideFolders)
      throws IOException {
    // Again, since listing the input may have taken long.
    checkReplaceable();

    for (Path folder = path; folder != null && !store.exists(folder); folder = folder.getParent()) {
      createdFolders++;
    }
    found = overwrite == Overwrite.NOTHING ? found : store.tree(path, Contents::isTrash);
    if (overwrite == Overwrite.PARTITIONS) {
      checkLayout();
    }
    try {
      store.makeFolder(work.path);
      store.save(work.started, Contents.stamps(found));
    } catch (IOException e) {
      throw new Refusal(
          "Cannot write to " + this + ": " + String.valueOf(e.getMessage()).split("\n", 2)[0], e);
    }
    checkNoAlias(needed);
    return new Destination(work.path.toString(), overwrite, createdFolders, sideFolders);
  }

  /** Rows that are laid out in another way would stay beside their replacements. */
  private void checkLayout() throws Refusal {
    for (Map.Entry<String, FileStatus> entry : found.entrySet()) {
      String[] names = entry.getKey().split("/", -1);
      int depth = names.length - 1;
      boolean folder = entry.getValue().isDirectory();
      if (FileNames.isVisible(entry.getKey())
          && (depth < partitions.size()
              ? !folder || !names[depth].startsWith(partitions.get(depth))
              : folder && names[depth].contains("="))) {
        throw new Refusal(
            "Output "
                + this
                + " holds "
                + entry.getKey()
                + ", but this job writes "
                + String.join(".../", partitions)
                + ".../. Choose another folder, or use --overwrite=all.");
      }
    }
  }

  /** Has the job publish what this folder holds with its own result. */
  public void carry(Path folder) throws IOException {
    if (!FileUtil.copy(folder.getFileSystem(conf), folder, store.fs, work.carried, false, conf)) {
      throw new IOException("Cannot copy the earlier steps' side outputs to " + this);
    }
  }

  /**
   * A folder has many names: through ViewFs, WebHDFS or a name service. Under any of them, it is
   * the one that holds this run's work folder.
   */
  private void checkNoAlias(Iterator<String> needed) throws IOException {
    Set<String> probed = new HashSet<>();
    int deepest =
        found.keySet().stream().mapToInt(name -> name.split("/", -1).length).max().orElse(0);
    while (deepest > 0 && needed.hasNext()) {
      String file = needed.next();
      int slash = file.length();
      for (int depth = 0;
          depth < deepest && (slash = file.lastIndexOf('/', slash - 1)) > 0;
          depth++) {
        if (found.containsKey(file.substring(slash + 1)) && probed.add(file.substring(0, slash))) {
          Path probe = new Path(file.substring(0, slash + 1) + work.name());
          if (probe.getFileSystem(conf).exists(probe)) {
            throw holds(file);
          }
        }
      }
    }
  }

  /**
   * Cleans up after a run that has ended without success. Returns what the user must know, or "".
   */
  public String abandon(JobContext job, boolean mayBeCommitting) {
    try {
      if (mayBeCommitting && work.isFinished()) {
        return "The job was publishing, and may still finish that. Unless it does: "
            + work.whereabouts();
      }
      boolean published =
          !work.isFinished() && !store.exists(work.overtaken) && hasNewSuccessMark();
      String kept = new Cleanup(work, job, createdFolders).afterFailure();
      return published ? "A new, complete output is in " + this + "." : kept;
    } catch (IOException e) {
      return "Cannot clean up " + UserPaths.display(work.path) + ": " + e.getMessage();
    }
  }

  private boolean hasNewSuccessMark() throws IOException {
    Path mark = new Path(path, WorkFolder.SUCCESS);
    FileStatus before = found.get(WorkFolder.SUCCESS);
    return store.exists(mark)
        && (before == null
            || before.getModificationTime() != store.fs.getFileStatus(mark).getModificationTime());
  }

  /**
   * The sizes of the files that this run has published, and that readers of the output will meet.
   */
  public long[] fileSizes() throws IOException {
    Map<String, String> kept =
        overwrite == Overwrite.PARTITIONS ? Contents.stamps(found) : Collections.emptyMap();
    return store.tree(path, FileNames::isHidden).entrySet().stream()
        .filter(
            entry ->
                !entry.getValue().isDirectory()
                    && FileNames.isVisible(entry.getKey())
                    && !Contents.stamp(entry.getValue()).equals(kept.get(entry.getKey())))
        .mapToLong(entry -> entry.getValue().getLen())
        .toArray();
  }

  /** Whether an earlier output has partitions. */
  public boolean holdsPartitions() throws IOException {
    return store.list(path).stream()
        .anyMatch(entry -> entry.isDirectory() && entry.getPath().getName().indexOf('=') > 0);
  }

  /** The hidden folders that are still there, of this run and of others. */
  public List<String> leftovers() throws IOException {
    return WorkFolder.all(store, path).stream()
        .map(run -> UserPaths.display(run.path))
        .collect(toList());
  }

  @Override
  public String toString() {
    return UserPaths.display(path);
  }
}
