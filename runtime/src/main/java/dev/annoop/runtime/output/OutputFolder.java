package dev.annoop.runtime.output;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.UserPaths;
import dev.annoop.runtime.common.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Internal: the job's output folder. Tasks write to a hidden folder beside it, which takes its name
 * only when the job has succeeded, so it never holds half a result or parts of two.
 */
public final class OutputFolder {
  private static final String SUCCESS = "_SUCCESS";
  private static final Pattern RENAMES_ATOMICALLY = Pattern.compile("file|hdfs|s?webhdfs|viewfs");

  private final Configuration conf;
  private final Path path;
  private final String identity;
  private final FileSystem fs;
  private final boolean overwrite;
  private @Nullable Path staged;

  /** Refuses a path that this run may not write to. */
  public OutputFolder(String typed, boolean overwrite, Configuration conf) throws IOException {
    Path qualified = UserPaths.qualify(typed, conf);
    this.conf = conf;
    this.identity = UserPaths.identity(qualified, conf);
    // Through any link, so that --overwrite replaces the folder and not the link.
    this.path = UserPaths.isLocal(identity) ? new Path(identity) : qualified;
    this.fs = path.getFileSystem(conf);
    this.overwrite = overwrite;
    if (fs.exists(path)) {
      checkReplaceable();
    }
  }

  public Path path() {
    return path;
  }

  private void checkReplaceable() throws IOException {
    if (!overwrite) {
      throw new Refusal(
          "Output " + this + " already exists. Choose another folder, or add --overwrite.");
    }
    if (path.isRoot()
        || !fs.getFileStatus(path).isDirectory()
        || (!fs.exists(new Path(path, SUCCESS)) && !isEmpty())) {
      throw new Refusal(
          "Output "
              + this
              + " is not a job's output: --overwrite replaces only a folder that is empty or holds"
              + " _SUCCESS.");
    }
  }

  private boolean isEmpty() throws IOException {
    // Hadoop's local listing leaves out checksum files and broken links.
    if (UserPaths.isLocal(path.toString())) {
      return FileUtil.list(UserPaths.toFile(path.toString())).length == 0;
    }
    return !fs.listStatusIterator(path).hasNext();
  }

  /** Refuses a file that the job needs and that replacing the output would destroy. */
  public void checkApart(Path needed) throws IOException {
    if (UserPaths.isWithin(UserPaths.identity(needed, conf), identity)) {
      throw new Refusal(
          "The output folder holds "
              + UserPaths.display(needed)
              + ", which the job reads. Choose another.");
    }
  }

  /** Points the job at the folder that its tasks are to write to. */
  public void assign(Job job, Workspace workspace)
      throws IOException, InterruptedException, ClassNotFoundException {
    point(job, path);
    // Also proves that a committer can be made: the local runner hangs if it cannot.
    TaskAttemptID attempt =
        new TaskAttemptID(Long.toString(System.currentTimeMillis()), 0, TaskType.MAP, 0, 0);
    Configuration probe = Classes.copy(job.getConfiguration());
    OutputCommitter committer =
        ReflectionUtils.newInstance(job.getOutputFormatClass(), probe)
            .getOutputCommitter(new TaskAttemptContextImpl(probe, attempt));
    // Other committers are made for stores where renaming is slow, and publish by their own means.
    if (committer instanceof FileOutputCommitter || fs.exists(path)) {
      staged = new Path(workspace.besideOutput(), "output");
      point(job, staged);
    }
    TokenCache.obtainTokensForNamenodes(
        job.getCredentials(), new Path[] {path}, job.getConfiguration());
  }

  private void point(Job job, Path folder) throws Refusal {
    FileOutputFormat.setOutputPath(job, folder);
    if (!folder.equals(FileOutputFormat.getOutputPath(job))) {
      throw new Refusal(
          "Hadoop would expand the ${...} in the output path " + this + ". Choose another.");
    }
  }

  /** Gives the finished output its name. An earlier one moves into the workspace. */
  public void publish(Workspace workspace) throws IOException {
    if (staged == null || !fs.exists(staged)) {
      return;
    }
    Path previous = new Path(workspace.besideOutput(), "previous");
    boolean replacing = overwrite && fs.exists(path);
    if (replacing) {
      checkReplaceable();
      try {
        rename(path, previous);
      } catch (IOException e) {
        throw fs.exists(previous) ? stranded(previous, workspace, e) : e;
      }
    }
    try {
      moveIntoPlace(staged, workspace);
    } catch (FileAlreadyExistsException | java.nio.file.FileAlreadyExistsException e) {
      throw new Refusal("Output " + this + " was created by something else while the job ran.", e);
    } catch (IOException e) {
      if (replacing) {
        restore(previous, workspace);
      }
      throw e;
    }
  }

  private void moveIntoPlace(Path result, Workspace workspace) throws IOException {
    fs.mkdirs(path.getParent());
    if (RENAMES_ATOMICALLY.matcher(path.toUri().getScheme()).matches()) {
      rename(result, path);
      return;
    }
    // An object store moves file by file, so the mark of success goes last.
    Path mark = new Path(workspace.besideOutput(), SUCCESS);
    boolean marked = fs.exists(new Path(result, SUCCESS));
    if (marked) {
      rename(new Path(result, SUCCESS), mark);
    }
    try {
      rename(result, path);
      if (marked) {
        rename(mark, new Path(path, SUCCESS));
      }
    } catch (IOException e) {
      if (!(e instanceof FileAlreadyExistsException)) {
        fs.delete(path, true);
      }
      throw e;
    }
  }

  private void restore(Path previous, Workspace workspace) throws IOException {
    try {
      rename(previous, path);
    } catch (IOException e) {
      throw stranded(previous, workspace, e);
    }
  }

  private Refusal stranded(Path previous, Workspace workspace, IOException cause) {
    workspace.keepBesideOutput();
    return new Refusal(
        "Cannot replace "
            + this
            + ": "
            + cause.getMessage()
            + ". Files of the earlier output that are not there are in "
            + UserPaths.display(previous)
            + ".",
        cause);
  }

  /** After a failure, removes the empty folder that another committer leaves. */
  public void abandon() {
    try {
      if (staged == null && fs.exists(path) && isEmpty()) {
        fs.delete(path, false);
      }
    } catch (IOException e) {
      // The job's own failure matters more, and an empty folder is no result.
    }
  }

  /** Fails if the target exists, where {@code FileSystem.rename} would move the source into it. */
  private void rename(Path from, Path to) throws IOException {
    if (UserPaths.isLocal(to.toString())) {
      Files.move(
          UserPaths.toFile(from.toString()).toPath(), UserPaths.toFile(to.toString()).toPath());
    } else {
      FileUtil.rename(fs, from, to, Options.Rename.NONE);
    }
  }

  /** The sizes of the part files. */
  public long[] partSizes() throws IOException {
    if (!fs.exists(path)) {
      return new long[0];
    }
    return Arrays.stream(fs.listStatus(path))
        .filter(file -> file.isFile() && file.getPath().getName().startsWith("part-"))
        .mapToLong(FileStatus::getLen)
        .toArray();
  }

  @Override
  public String toString() {
    return UserPaths.display(path);
  }
}
