package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.files.Workspace;
import dev.annoop.runtime.internal.spec.Site;
import dev.annoop.runtime.internal.split.Capacity;
import dev.annoop.runtime.internal.task.JobRuntime;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/**
 * What runs a job's tasks: the local runner or YARN. One serves one run, and owns its scratch
 * folders.
 */
public interface Engine extends Capacity, Closeable {
  static Engine of(Configuration conf) {
    return conf.getTrimmed(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME)
            .equals(MRConfig.LOCAL_FRAMEWORK_NAME)
        ? new LocalEngine(conf)
        : new YarnEngine(conf);
  }

  /** Settings that must hold before the input is listed. */
  Map<String, String> earlySettings();

  /**
   * Refuses what this engine cannot do.
   *
   * @param linked the files that Hadoop's options ship, by the name under which tasks open them
   */
  void check(boolean detached, Map<String, Path> linked) throws IOException;

  Workspace workspace();

  ZoneFolder zoneFolder();

  /** A private folder that tasks can write to. */
  Path sharedFolder() throws IOException;

  /** Whether tasks can read this file where it is. */
  boolean canFetch(Path file) throws IOException;

  /**
   * Gets tasks a file that they can fetch, or that is in the workspace. Returns where they find it.
   *
   * @param unpacked the content, if the file is an archive
   */
  String ship(Path file, @Nullable File unpacked) throws IOException;

  Site site(Workload work) throws IOException;

  /** Whether a job starts in a moment, in this process. */
  boolean isLocal();

  /** The settings that fit Hadoop to this engine and this work, and that ship the files so far. */
  Map<String, String> settings(Workload work, Site site) throws IOException;

  Submission submit(Job job, JobRuntime runtime)
      throws IOException, InterruptedException, ClassNotFoundException;

  /** A job that has been handed to Hadoop. */
  interface Submission extends Closeable {
    long pollMillis();

    /** Where others can follow the job, if they can. */
    Optional<String> trackingUrl();

    /** Why the job ended in this state. */
    Throwable failure(JobStatus status) throws InterruptedException;

    /** Returns when nothing of the job is running any more. */
    @Override
    void close();
  }
}
