package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.Workspace;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.settings.Placement;
import dev.annoop.runtime.internal.spi.source.Capacity;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/** Runs one run's tasks, on the local runner or on YARN, and owns its scratch folders. */
public abstract class Engine implements Capacity, JobOutput.Scratch, Closeable {
  final Configuration conf;
  public final Workspace workspace = new Workspace();
  public final ZoneFolder zone;
  private @Nullable Codecs codecs;
  private boolean detached;

  Engine(Configuration conf) {
    this.conf = conf;
    this.zone = new ZoneFolder(conf);
  }

  public static Engine of(Configuration conf) {
    String local = MRConfig.LOCAL_FRAMEWORK_NAME;
    return conf.getTrimmed(MRConfig.FRAMEWORK_NAME, local).equals(local)
        ? new LocalEngine(conf)
        : new YarnEngine(conf);
  }

  @Override
  public final boolean isLocal() {
    return this instanceof LocalEngine;
  }

  public final Codecs codecs() {
    codecs = codecs == null ? new Codecs(conf, isLocal()) : codecs;
    return codecs;
  }

  /** Runs before the input is listed. Sets what listing needs, and refuses what cannot run here. */
  public void prepare(boolean detach) throws IOException {
    detached = detach;
  }

  @Override
  public final @Nullable Path leftToJob() throws IOException {
    return detached ? zone.path() : null;
  }

  @Override
  public final Path privateFolder(String name) throws IOException {
    Path home = sharedFolder();
    FileSystem fs = home.getFileSystem(conf);
    // Hadoop wants its staging area, which this may be the first to need, private too.
    for (Path folder : Arrays.asList(home.getParent(), home)) {
      if (!isLocal() && !fs.exists(folder)) {
        FileSystem.mkdirs(fs, folder, FileOps.PRIVATE);
      }
    }
    return new Path(home, name);
  }

  /** A private folder that tasks can write to. */
  public final Path sharedFolder() throws IOException {
    Path encrypted = zone.path();
    return encrypted != null ? encrypted : unencryptedFolder();
  }

  abstract Path unencryptedFolder() throws IOException;

  /** Whether tasks can read this file where it is. */
  public boolean canFetch(Path file) throws IOException {
    return false;
  }

  /**
   * Sends tasks a file that they can fetch, or one from the workspace. Returns where they find it.
   *
   * @param unpacked the content, if the file is an archive
   */
  public abstract String ship(Path file, @Nullable File unpacked) throws IOException;

  /**
   * Fits Hadoop's settings to the work, and returns where its tasks will run.
   *
   * @param largestSplit its size after decompression
   */
  public abstract Placement configure(
      Configuration job, int maps, int reducers, long largestSplit, long sideFileHeap)
      throws IOException;

  /** How many reducers can run at once at no cost to other jobs. */
  public int reduceSlots() {
    return 1;
  }

  public abstract Submission submit(Job job, JobRuntime runtime)
      throws IOException, InterruptedException, ClassNotFoundException;

  @Override
  public void close() throws IOException {
    workspace.close();
    zone.close();
  }

  /** A job that has been handed to Hadoop. */
  public interface Submission extends Closeable {
    /** Why the job ended in this state. */
    Throwable failure(JobStatus status) throws InterruptedException;

    /** Returns when nothing of the job is running any more. */
    @Override
    default void close() {}
  }
}
