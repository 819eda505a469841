package dev.annoop.runtime.internal.output;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.checkpoint.ReadLog;
import dev.annoop.runtime.internal.files.DiskLock;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.output.commit.StagingFolders;
import dev.annoop.runtime.internal.output.publish.Cleanup;
import dev.annoop.runtime.internal.output.publish.Compaction;
import dev.annoop.runtime.internal.output.publish.OutputSnapshot;
import dev.annoop.runtime.internal.output.publish.PublishLock;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.Destination.OutputMode;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.jspecify.annotations.Nullable;

/** The job's output folder, as the client sees it: what may be replaced, and what a run left. */
public final class OutputFolder implements Closeable {

  private final Configuration conf;
  private final Path path;

  private final FileOps store;
  private final OutputMode mode;

  private final OutputChecks checks;

  private final WorkFolder work;
  private Map<String, FileStatus> found = Collections.emptyMap();
  private int createdFolders;
  private @Nullable DiskLock running;

  /** Refuses a path that this run may not write to. */
  public OutputFolder(
      String typed, OutputMode mode, @Nullable PartitionFolders partitions, Configuration conf)
      throws IOException {
    Path qualified = UserPaths.qualify(typed, conf);
    this.conf = conf;
    String identity = UserPaths.identity(qualified, conf);
    this.path = UserPaths.isLocal(identity) ? new Path(identity) : qualified;
    this.store = new FileOps(path, conf);
    this.mode = mode;

    this.work = WorkFolder.fresh(store, path, mode.sharesFolder());
    this.checks = new OutputChecks(work, identity, mode, partitions, conf);

    Configuration trial = Classes.copy(conf);
    trial.set(FileOutputFormat.OUTDIR, path.toString());
    if (!path.toString().equals(trial.get(FileOutputFormat.OUTDIR))) {
      throw new Refusal(
          "Hadoop would expand the ${...} in the output path " + this + ". Choose another.");
    }
    Listing.checkUnmanaged(path, Collections.emptyList(), conf);
    // What a dead run has left says nothing of the output. It is checked once that is mended.
    if (!isHalfPublished()) {
      checks.checkReplaceable();
    }
  }

  /** The run's work folder, and its like in each table that the output is a partition of. */
  private List<WorkFolder> inEachTable() throws IOException {
    List<WorkFolder> places = new ArrayList<>(Collections.singletonList(work));
    for (Path table : work.visibleTablesAbove()) {
      places.add(0, new WorkFolder(store, new Path(table, work.name())));
    }
    return places;
  }

  private boolean isHalfPublished() throws IOException {
    for (WorkFolder place : inEachTable()) {
      if (isHalfPublished(place)) {
        return true;
      }
    }
    return false;
  }

  private boolean isHalfPublished(WorkFolder place) throws IOException {
    FileStatus status = store.status(place.output);
    for (WorkFolder run :
        status != null && status.isDirectory()
            ? place.others()
            : Collections.<WorkFolder>emptyList()) {
      if (run.isHalfPublished()) {
        return true;
      }
    }
    return false;
  }

  /** Finishes or undoes a dead run's publishing, and waits for a live one's. */
  public void recover() throws IOException {
    for (WorkFolder place : inEachTable()) {
      if (isHalfPublished(place)) {
        underLock(place, () -> {});
      }
      if (mode.keepsRows()) {
        new ReadLog(store, place.output).checkWhole();
      }
    }
  }

  /** Makes a change once the output is mended. */
  private void underLock(WorkFolder place, Futures.Work change) throws IOException {
    Futures.Work mended =
        () -> {
          Cleanup.recoverDeadRuns(place, conf);
          change.run();
        };
    try {
      if (mode.sharesFolder() || !place.output.equals(path)) {
        PublishLock.inTurn(place, mended);
      } else {
        PublishLock.withLock(place, true, mended);
      }
    } finally {
      store.deleteIfEmpty(place.path);
    }
  }

  /** Removes what compactions that were killed have left in the folders of these files. */
  public void removeLeftovers(List<ListedFile> leftovers) throws IOException {
    Set<Path> folders =
        leftovers.stream().map(file -> new Path(file.path).getParent()).collect(toSet());
    underLock(work, () -> Compaction.removeLeftovers(folders, store));
  }

  /**
   * Unless this is a dry run, the output is put right first, since its log may be half published.
   */
  public NewFiles newFiles(Duration minAge, NewFiles.OnChanged onChanged, boolean dryRun)
      throws IOException {
    if (!dryRun) {
      recover();
    }
    return new NewFiles(new ReadLog(store, path), mode == OutputMode.ALL, minAge, onChanged, conf);
  }

  /** Refuses a table that this output cannot be added to. */
  public void checkAppendable(OutputSpec output) throws IOException {
    found = checks.checkAppendable(output);
  }

  /** Has the job add these files to the table's log. */
  public void note(NewFiles files) throws IOException {
    files.saveIn(work);
  }

  /**
   * Shows other runs that this one lives, for as long as this is open. Only for a job that ends
   * with its client.
   */
  public void holdWork() throws IOException {
    running = DiskLock.take(work.running);
  }

  @Override
  public void close() {
    IOUtils.closeStream(running);
  }

  /** Whether the run is to replace all of an output that has files for readers. */
  public boolean wouldReplaceFiles() throws IOException {
    return mode == OutputMode.ALL
        && (isHalfPublished()
            || store.list(path).stream()
                .anyMatch(entry -> !FileNames.isHidden(entry.getPath().getName())));
  }

  public Path path() {
    return path;
  }

  /** Refuses a file that the job needs and that replacing the output would destroy. */
  public void checkApart(Path needed) throws IOException {
    checks.checkApart(needed);
  }

  /** Whether an earlier output has partitions. */
  public boolean holdsPartitions() throws IOException {
    return checks.holdsPartitions();
  }

  /**
   * Creates the work folder. From here on, a run that does not succeed must call {@link #abandon}.
   *
   * @param needed the full paths of all that the job reads
   * @param scratch a folder for the job to remove when it ends
   */
  public Destination open(Iterator<String> needed, @Nullable Path scratch) throws IOException {
    recover();
    // Again, since listing the input may have taken long.
    checks.checkReplaceable();

    for (Path folder = path; folder != null && !store.exists(folder); folder = folder.getParent()) {
      createdFolders++;
    }
    found =
        mode == OutputMode.CREATE || mode.keepsRows()
            ? found
            : store.tree(path, name -> OutputSnapshot.isForeign(name) || name.equals(work.name()));
    Listing.checkUnmanaged(path, found.keySet(), conf);
    if (mode == OutputMode.PARTITIONS) {
      checks.checkLayout(found);
    }
    try {
      store.makeFolder(work.path);
      store.save(
          work.started, OutputSnapshot.stamps(mode.keepsRows() ? Collections.emptyMap() : found));
    } catch (IOException e) {
      throw new Refusal(
          "Cannot write to " + this + ": " + String.valueOf(e.getMessage()).split("\n", 2)[0], e);
    }
    checks.checkNoAlias(needed, found);
    return new Destination(
        work.path.toString(), mode, createdFolders, scratch == null ? null : scratch.toString());
  }

  /** Has the job publish what this folder holds with its own result. */
  public void carry(Path folder) throws IOException {
    StagingFolders.carry(folder, work);
  }

  /** Cleans up after a failed run. Returns what the user must know, or "". */
  public String abandon(JobContext job, boolean mayBeCommitting) {
    try {
      if (mayBeCommitting && work.isFinished()) {
        return "The job was publishing, and may still finish that. Unless it does: "
            + work.whereabouts();
      }
      boolean published =
          !mode.keepsRows()
              && !work.isFinished()
              && !store.exists(work.overtaken)
              && hasNewSuccessMark();
      abortForLostMaster(job);
      Cleanup cleanup = new Cleanup(work, job, createdFolders, mode);
      String kept = cleanup.afterFailure();
      if (mode.keepsRows() && cleanup.published) {
        return mode == OutputMode.MERGED
            ? "Each folder of " + this + " is whole nonetheless: compacted, or as it was."
            : "All of its files have been added to " + this + " nonetheless.";
      }
      return published || cleanup.published ? "A new, complete output is in " + this + "." : kept;
    } catch (IOException e) {
      return "Cannot clean up " + UserPaths.display(work.path) + ": " + e.getMessage();
    }
  }

  /** A killed application master aborts nothing, and S3 would keep the tasks' pending uploads. */
  private void abortForLostMaster(JobContext job) throws IOException {
    if (job.getJobID() == null
        || !store.exists(work.started)
        || work.isFinished()
        || work.isPublished()) {
      return;
    }
    Configuration staged = Classes.copy(conf);
    staged.set(FileOutputFormat.OUTDIR, work.result.toString());
    TaskAttemptContext context =
        Internals.taskContext(
            staged, new TaskAttemptID(new TaskID(job.getJobID(), TaskType.MAP, 0), 0), null);
    PathOutputCommitterFactory.createCommitter(work.result, context)
        .abortJob(context, JobStatus.State.KILLED);
  }

  private boolean hasNewSuccessMark() throws IOException {
    Path mark = new Path(path, WorkFolder.SUCCESS);
    FileStatus before = found.get(WorkFolder.SUCCESS);
    return store.exists(mark)
        && (before == null
            || before.getModificationTime() != store.fs.getFileStatus(mark).getModificationTime());
  }

  /** What this run has changed for readers of the output. */
  public static final class Changes {
    /** The sizes of the files that it has published. */
    public final long[] fileSizes;

    /** The relative paths of the files that it has replaced. */
    public final List<String> replaced;

    private Changes(long[] fileSizes, List<String> replaced) {
      this.fileSizes = fileSizes;
      this.replaced = replaced;
    }
  }

  public Changes changes() throws IOException {
    Map<String, FileStatus> before =
        visibleFiles(mode.keepsRows() ? Collections.emptyMap() : found);
    Map<String, FileStatus> now = visibleFiles(store.tree(path, FileNames::isHidden));
    now.keySet().removeIf(name -> mode.keepsRows() && !name.contains(work.id()));
    if (mode == OutputMode.PARTITIONS) {
      Set<Map.Entry<String, String>> kept = OutputSnapshot.stamps(before).entrySet();
      kept.retainAll(OutputSnapshot.stamps(now).entrySet());
      for (Map.Entry<String, String> file : kept) {
        before.remove(file.getKey());
        now.remove(file.getKey());
      }
    }
    return new Changes(
        now.values().stream().mapToLong(FileStatus::getLen).toArray(),
        new ArrayList<>(before.keySet()));
  }

  private static Map<String, FileStatus> visibleFiles(Map<String, FileStatus> tree) {
    Map<String, FileStatus> files = new TreeMap<>(tree);
    files
        .entrySet()
        .removeIf(entry -> entry.getValue().isDirectory() || !FileNames.isVisible(entry.getKey()));
    return files;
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
