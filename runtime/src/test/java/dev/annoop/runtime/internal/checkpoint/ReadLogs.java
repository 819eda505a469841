package dev.annoop.runtime.internal.checkpoint;

import dev.annoop.runtime.internal.output.publish.WorkFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Opens the log's entries to the tests of other packages. */
public final class ReadLogs {
  private ReadLogs() {}

  public static void note(ReadLog log, WorkFolder work, String path, long lastRead)
      throws IOException {
    log.note(work, entries(path), lastRead);
  }

  public static void write(ReadLog log, Path file, String path) throws IOException {
    log.write(file, List.of(), entries(path));
  }

  private static List<ReadLog.Entry> entries(String path) {
    ReadLog.Entry entry = new ReadLog.Entry();
    entry.path = path;
    return List.of(entry);
  }

  public static List<String> paths(ReadLog log) throws IOException {
    List<String> paths = new ArrayList<>();
    for (FileStatus file : log.files()) {
      log.read(file.getPath(), entry -> paths.add(entry.path));
    }
    return paths;
  }
}
