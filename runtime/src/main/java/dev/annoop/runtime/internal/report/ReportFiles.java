package dev.annoop.runtime.internal.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.runtime.internal.engine.Traces;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.HadoopOptions;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.table.Connectors;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The files that {@code --report} names. */
public final class ReportFiles {
  private final List<Path> files = new ArrayList<>();
  private final Configuration conf;

  /**
   * Refuses a file that could not be written. An earlier report is removed, so that it is never
   * taken for this run's.
   */
  public ReportFiles(Request request, Configuration site) throws IOException {
    List<String> named = request.get(Flag.REPORT).orElse(Collections.emptyList());
    conf = named.isEmpty() ? site : HadoopOptions.applied(request, site);
    for (String typed : named) {
      Path file = UserPaths.qualifyLocally(typed, conf);
      try {
        check(file, request.paths);
        write(file, new byte[0]);
        file.getFileSystem(conf).delete(file, false);
      } catch (IOException e) {
        throw new Refusal(
            "Cannot write the report " + UserPaths.display(file) + ": " + Traces.condense(e), e);
      }
      files.add(file);
    }
  }

  private void check(Path file, List<String> paths) throws IOException {
    if (!paths.isEmpty()
        && !Connectors.names(paths.get(paths.size() - 1), conf)
        && UserPaths.isWithin(
            UserPaths.identity(file, conf),
            UserPaths.identity(UserPaths.qualify(paths.get(paths.size() - 1), conf), conf))) {
      throw new Refusal("it lies in OUTPUT, where readers would take it for data.");
    }
    FileSystem fs = file.getFileSystem(conf);
    if (!fs.exists(file)) {
      return;
    }
    if (!fs.getFileStatus(file).isFile()
        || (UserPaths.isLocal(file.toString()) && !UserPaths.toFile(file.toString()).isFile())) {
      throw new Refusal("it is not a file.");
    }
    byte[] start = new byte[64];
    try (InputStream in = fs.open(file)) {
      String text = new String(start, 0, Streams.fill(in, start, 0), ISO_8859_1);
      if (!text.isEmpty()
          && !text.startsWith(ReportPage.START)
          && !text.matches("(?s)\\{\"version\":\\d+,\"job\":.*")) {
        throw new Refusal("it exists, and is no earlier report.");
      }
    }
  }

  public boolean areWanted() {
    return !files.isEmpty();
  }

  /** Trouble here must not change how the run has ended. */
  public void write(RunRecord report) {
    // While the thread is interrupted, no file can be written.
    boolean interrupted = Thread.interrupted();

    for (Path file : files) {
      try {

        write(
            file,
            file.getName().matches("(?i).*\\.html?")
                ? ReportPage.of(report)
                : ReportJson.of(report));
      } catch (IOException | RuntimeException e) {
        System.err.println(
            "Cannot write the report " + UserPaths.display(file) + ": " + Traces.condense(e));
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** On the local disk, with the user's umask and no checksum beside it. */
  private void write(Path file, byte[] content) throws IOException {
    File local = UserPaths.isLocal(file.toString()) ? UserPaths.toFile(file.toString()) : null;
    if (local != null && !local.getParentFile().isDirectory()) {
      Files.createDirectories(local.getParentFile().toPath());
    }
    try (OutputStream out =
        local != null ? new FileOutputStream(local) : file.getFileSystem(conf).create(file)) {
      out.write(content);
    }
  }
}
