package dev.annoop.runtime.internal.output.commit;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.Stores;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * Makes the folders in which files wait to be published. Each is created inside the folder that its
 * files are for, and then moved to the work. So the file system itself gives those files the group
 * and the ACL that they would have had there.
 */
public final class StagingFolders {
  /** A task's own folder, which its committer names after the attempt, and any folders in it. */
  private static final Pattern IN_ATTEMPT = Pattern.compile("(?s)(.*?/attempt_[^/]*)/?(.*)/[^/]*");

  private StagingFolders() {}

  /**
   * Prepares for a file that a task is about to write, and returns the path to write it to. A path
   * outside the run's work is the task's own affair.
   */
  public static Path stage(Path file, Configuration conf) throws IOException {
    if (!prepareFor(file, conf)) {
      return file;
    }
    return UserPaths.child(file.getParent(), FileNames.aside(file.getName()));
  }

  /** Returns whether the file will be published. */
  static boolean prepareFor(Path file, Configuration conf) throws IOException {
    Destination destination =
        conf.get(JobRuntime.ID_KEY) == null ? null : JobRuntime.planOf(conf).destination;
    if (destination == null || !UserPaths.isWithin(file.toString(), destination.workFolder)) {
      return false;
    }

    Matcher place = IN_ATTEMPT.matcher(file.toString().substring(destination.workFolder.length()));
    if (destination.mode != OutputMode.CREATE && place.matches()) {
      WorkFolder work = WorkFolder.of(conf);

      prepare(work, new Path(work.path + place.group(1)), place.group(2));
    }
    return true;
  }

  /** Has the run publish copies of the files below a folder with its own result. */
  public static void carry(Path folder, WorkFolder work) throws IOException {
    FileOps source = new FileOps(folder, work.store.conf);
    for (Map.Entry<String, FileStatus> file : source.tree(folder, name -> false).entrySet()) {
      String name = file.getKey();
      if (file.getValue().isDirectory()) {
        prepare(work, work.carried, name);
      } else if (!FileNames.isChecksum(FileNames.nameOf(name))) {
        try (InputStream in = source.fs.open(file.getValue().getPath());
            OutputStream out =
                work.store.create(UserPaths.child(work.carried, FileNames.aside(name)))) {
          IOUtils.copyBytes(in, out, 64 * 1024);
        }
      }
    }
  }

  /**
   * Makes a relative folder below {@code root}, if the output has one like it.
   *
   * @param root a folder in the work that stands for the output
   */
  private static synchronized void prepare(WorkFolder work, Path root, String folder)
      throws IOException {
    FileOps store = work.store;
    if (folder.isEmpty() || !Stores.hasPermissions(root, store.fs)) {
      return;
    }
    Path real = work.output;
    Path staged = root;
    for (String name : folder.split("/", -1)) {
      real = UserPaths.child(real, name);
      staged = UserPaths.child(staged, name);
      FileStatus status = store.status(real);
      if (status == null || !status.isDirectory()) {
        return;
      }
      if (!store.exists(staged)) {
        // Fewer people may be allowed into that folder than into the output.
        store.makePrivateFolder(root.equals(work.carried) ? root : work.result);
        store.makeFolder(staged.getParent());
        Path seed = new Path(real, FileNames.SCRATCH_PREFIX + UUID.randomUUID());
        store.makeFolder(seed);
        try {
          store.move(seed, staged);
        } catch (IOException e) {
          store.deleteIfEmpty(seed);
          throw e;
        }
        Stores.copyPolicies(real, staged, store);
      }
    }
  }
}
