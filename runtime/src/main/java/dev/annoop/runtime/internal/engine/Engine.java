package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.files.Workspace;
import dev.annoop.runtime.internal.input.InputPlan.Capacity;
import dev.annoop.runtime.internal.input.codec.Codecs;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.settings.Placement;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/** Runs one run's tasks, on the local runner or on YARN, and owns its scratch folders. */
public abstract class Engine implements Capacity, Closeable {
  final Configuration conf;
  public final Workspace workspace = new Workspace();
  public final ZoneFolder zone;
  private @Nullable Codecs codecs;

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

  /** Whether tasks run in this process. */
  public final boolean isLocal() {
    return this instanceof LocalEngine;
  }

  @Override
  public final boolean hasLocality() {
    return !isLocal();
  }

  @Override
  public final Codecs codecs() {
    codecs = codecs == null ? new Codecs(conf, isLocal()) : codecs;
    return codecs;
  }

  /** Runs before the input is listed. Sets what listing needs, and refuses what cannot run here. */
  public void prepare(boolean detached) throws IOException {}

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
