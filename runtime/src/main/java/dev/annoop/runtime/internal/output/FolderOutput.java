package dev.annoop.runtime.internal.output;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.files.DiskLock;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.input.list.ManagedTables;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.output.commit.StagingFolders;
import dev.annoop.runtime.internal.output.publish.Cleanup;
import dev.annoop.runtime.internal.output.publish.FolderLog;
import dev.annoop.runtime.internal.output.publish.OutputSnapshot;
import dev.annoop.runtime.internal.output.publish.Recovery;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.jspecify.annotations.Nullable;

/**
 * An output that is a folder. The job works in a hidden folder inside, and publishes from there.
 */
public final class FolderOutput implements JobOutput {
  public final Recovery recovery;

  private final Configuration conf;
  private final Path path;

  private final FileOps store;
  private final OutputMode mode;

  private final OutputChecks checks;

  private final WorkFolder work;
  private Map<String, FileStatus> found = Collections.emptyMap();
  private int createdFolders;
  private @Nullable ChosenPartitions chosen;
  private @Nullable DiskLock running;

  /** Refuses a path that this run may not write to. */
  public FolderOutput(
      String typed, OutputMode mode, @Nullable PartitionFolders partitions, Configuration conf)
      throws IOException {
    Path qualified = UserPaths.qualify(typed, conf);
    this.conf = conf;
    String identity = UserPaths.identity(qualified, conf);
    this.path = UserPaths.isLocal(qualified.toString()) ? new Path(identity) : qualified;
    this.store = new FileOps(path, conf);
    this.mode = mode;

    this.work = WorkFolder.fresh(store, path, mode.mayOverlap());
    this.recovery = new Recovery(work, mode, conf);
    this.checks = new OutputChecks(work, identity, mode, partitions, conf);

    Configuration trial = Classes.copy(conf);
    trial.set(FileOutputFormat.OUTDIR, path.toString());
    if (!path.toString().equals(trial.get(FileOutputFormat.OUTDIR))) {
      throw new Refusal(
          "Hadoop would expand the ${...} in the output path " + this + ". Choose another.");
    }
    ManagedTables.checkOutput(path, Collections.emptyList(), conf);
    // What a dead run has left says nothing of the output. It is checked once that is mended.
    if (!recovery.isHalfPublished()) {
      checks.checkReplaceable();
    }
  }

  @Override
  public Path path() {
    return path;
  }

  @Override
  public Path folder() {
    return path;
  }

  @Override
  public String version() throws IOException {
    // An append that was killed while it published is always finished.
    recovery.recover();
    return String.join(
        "\n",
        new TreeSet<>(
            OutputSnapshot.stamps(visibleFiles(store.tree(path, FileNames::isHidden)))
                .entrySet()
                .stream()
                .map(Object::toString)
                .collect(toList())));
  }

  @Override
  public boolean mayHaveAdded() throws IOException {
    return changes().files > 0;
  }

  @Override
  public boolean holdsPartitions() throws IOException {
    return checks.holdsPartitions();
  }

  @Override
  public boolean wouldReplaceRows() throws IOException {
    return mode == OutputMode.ALL
        && (recovery.isHalfPublished()
            || !store.list(path, name -> !FileNames.isHidden(name)).isEmpty());
  }

  /** The log may be half published. */
  @Override
  public Checkpoint checkpoint(boolean mayMend) throws IOException {
    if (mayMend) {
      recovery.recover();
    }
    FolderLog log = new FolderLog(store, path);
    if (mode != OutputMode.ALL) {
      log.checkFitsRows();
    }
    return log;
  }

  @Override
  public void check(ResolvedJob job, @Nullable ChosenPartitions replaced) throws IOException {
    chosen = replaced;
    if (mode == OutputMode.APPEND) {
      found = checks.checkAppendable(job.mainOutput());
    }
  }

  @Override
  public void checkApart(Path needed) throws IOException {
    checks.checkApart(needed);
  }

  @Override
  public Destination begin(
      Iterator<String> needed,
      List<Path> carried,
      ReadLog.@Nullable Addition progress,
      Scratch scratch)
      throws IOException {
    Path leftToJob = scratch.leftToJob();
    createWork();
    checks.checkNoAlias(needed, found);
    if (scratch.isLocal()) {
      // It shows other runs that this one lives.
      running = DiskLock.take(work.running);
    }
    if (progress != null) {
      FolderLog.note(progress, work);
    }
    for (Path folder : carried) {
      StagingFolders.carry(folder, work);
    }
    return new Destination(
        work.path.toString(),
        mode,
        createdFolders,
        leftToJob == null ? null : leftToJob.toString(),
        null,
        chosen);
  }

  private void createWork() throws IOException {
    recovery.recover();
    // Again, since listing the input may have taken long.
    checks.checkReplaceable();

    for (Path folder = path; folder != null && !store.exists(folder); folder = folder.getParent()) {
      createdFolders++;
    }
    found =
        mode == OutputMode.CREATE || mode.keepsRows()
            ? found
            : store.tree(path, name -> OutputSnapshot.isForeign(name) || name.equals(work.name()));
    ManagedTables.checkOutput(path, found.keySet(), conf);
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
  }

  /** The job has published, so nothing here may fail. */
  @Override
  public Changes commit(@Nullable Counters counters) {
    long appended =
        counters == null
            ? 0
            : Internals.counterValue(counters, CounterNames.GROUP, CounterNames.APPENDED_FILES);
    try {
      return counters != null && appended > 0
          ? new Changes(
              (int) appended,
              Internals.counterValue(counters, CounterNames.GROUP, CounterNames.APPENDED_BYTES))
          : changes();
    } catch (IOException e) {
      // Something else is already changing the output.
      return new Changes(0, 0);
    }
  }

  @Override
  public void commitAlone(ReadLog.Addition progress) throws IOException {
    new FolderLog(store, path).addAlone(progress, conf);
  }

  @Override
  public void close() {
    IOUtils.closeStream(running);
  }

  @Override
  public String abort(JobContext job, boolean mayBeCommitting) {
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

  /** Lists the output, to learn what this run has changed. */
  private Changes changes() throws IOException {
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
    LongSummaryStatistics sizes =
        now.values().stream().mapToLong(FileStatus::getLen).summaryStatistics();
    return new Changes(
        now.size(), sizes.getSum(), Math.max(0, sizes.getMax()), new ArrayList<>(before.keySet()));
  }

  private static Map<String, FileStatus> visibleFiles(Map<String, FileStatus> tree) {
    Map<String, FileStatus> files = new TreeMap<>(tree);
    files
        .entrySet()
        .removeIf(entry -> entry.getValue().isDirectory() || !FileNames.isVisible(entry.getKey()));
    return files;
  }

  @Override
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
