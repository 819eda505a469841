package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.request.JobStep;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Where a workflow keeps what its steps have written: a private folder that tasks can reach. */
public final class StepFolders implements Closeable {
  private final Configuration conf;
  private final Engine engine;
  public volatile boolean isClosed;

  /** Null without {@code --keep-steps}. */
  private final @Nullable Path kept;

  public StepFolders(Configuration conf, @Nullable Path output, @Nullable Path kept) {
    this.kept = kept;
    this.conf = conf;
    this.engine = Engine.of(conf);
    engine.zone.locate(output);
  }

  public Path forStep(int number) throws IOException {
    if (kept != null) {
      // The job of an earlier try, whose client was killed, may still be writing.
      return new Path(kept, JobStep.label(number) + "-" + UUID.randomUUID());
    }
    return engine.privateFolder(JobStep.label(number));
  }

  /**
   * Leaves only the records in a step's output. Side outputs keep their folder's name, and any
   * other file gets a folder named for the step.
   */
  public List<Path> setSideOutputsAside(Path output, String step) throws IOException {
    return setSideOutputsAside(
        output,
        name ->
            name.matches("_[^/]+/[^/]+")
                ? name.replace("/", "/" + step + "-")
                : "_" + step + "/" + name,
        conf);
  }

  /** Returns the folder that they are in, if there are any. */
  static List<Path> setSideOutputsAside(
      Path output, UnaryOperator<String> naming, Configuration conf) throws IOException {
    FileOps store = new FileOps(output, conf);
    Path aside = asideOf(output);
    for (Map.Entry<String, FileStatus> file : store.tree(output, name -> false).entrySet()) {
      String name = file.getKey();
      if (file.getValue().isDirectory()
          || name.equals(FileOutputCommitter.SUCCEEDED_FILE_NAME)
          || FileNames.isChecksum(file.getValue().getPath().getName())
          || (FileNames.isPart(name) && FileNames.isOfTask(name))) {
        continue;
      }
      Path target = UserPaths.child(aside, naming.apply(name));
      store.makeFolder(target.getParent());
      store.move(file.getValue().getPath(), target);
    }
    return aside.getFileSystem(conf).exists(aside)
        ? Collections.singletonList(aside)
        : Collections.emptyList();
  }

  public static Path asideOf(Path output) {
    return output.suffix("-side");
  }

  public void discard(Path output) {
    try {
      if (kept == null) {
        new FileOps(output, conf).delete(output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Trouble here must not hide how the run has ended. */
  @Override
  public void close() {
    isClosed = true;
    // While the flag is set, Hadoop's client makes no call.
    boolean interrupted = Thread.interrupted();
    try {
      engine.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(getClass()).warn("Cannot remove a workflow's records", e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
