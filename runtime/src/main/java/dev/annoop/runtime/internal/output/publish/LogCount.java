package dev.annoop.runtime.internal.output.publish;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * An empty file beside a table's log, whose name says how many parts the log had, and which was the
 * last. It outlives {@code rm -r _annoop*}, so a run can tell a lost log from one that never was.
 */
final class LogCount {
  private static final String PREFIX = FileNames.SCRATCH_PREFIX + "log-";
  private static final Pattern NAME =
      Pattern.compile(Pattern.quote(PREFIX) + "(\\d{1,10})-(\\d{1,9})");

  private final FileOps store;
  private final Path table;
  private final Checkpoint log;

  LogCount(FileOps store, Path table, Checkpoint log) {
    this.store = store;
    this.table = table;
    this.log = log;
  }

  private List<FileStatus> counts() throws IOException {
    return store.list(table, name -> NAME.matcher(name).matches());
  }

  /** Comes before a table's first rows, which would otherwise look as if it never had a log. */
  void expectFirstPart() throws IOException {
    if (counts().isEmpty()) {
      store.create(new Path(table, PREFIX + "0-1")).close();
    }
  }

  /** Follows a change of the log, so it is not ahead of it. The caller holds the lock. */
  void update() throws IOException {
    List<FileStatus> earlier = counts();
    Set<String> parts = log.parts().keySet();
    String name = PREFIX + LogFiles.lastNumber(parts) + "-" + parts.size();
    if (!earlier.removeIf(count -> count.getPath().getName().equals(name))) {
      store.create(new Path(table, name)).close();
    }
    for (FileStatus count : earlier) {
      // In a folder with the sticky bit, another user's count stays.
      IOUtils.closeStream(() -> store.delete(count.getPath()));
    }
  }

  /** Refuses a table that has rows, and has lost its log or a part of it, or has gained one. */
  void check() throws IOException {
    List<FileStatus> counts = counts();
    Set<String> parts = counts.isEmpty() ? Collections.emptySet() : log.parts().keySet();
    checkOneLog(counts, parts);
    if (counts.isEmpty()
        || counts.stream().anyMatch(count -> isMetBy(parts, count))
        || (parts.isEmpty() && store.list(table, name -> !FileNames.isHidden(name)).isEmpty())) {
      return;
    }
    for (WorkFolder run : WorkFolder.all(store, table)) {
      if (run.isHalfPublished()) {
        return;
      }
    }
    // The first run may have ended meanwhile.
    if (!parts.isEmpty() || log.parts().isEmpty()) {
      throw refusal(
          "has lost files, so input that the table has would be added again. Restore them, or");
    }
  }

  /**
   * A backup that is copied over a table which has been rebuilt leaves the rows and the logs of
   * both.
   */
  private void checkOneLog(List<FileStatus> counts, Set<String> parts) throws IOException {
    long last = LogFiles.lastNumber(parts);
    long most =
        counts.stream()
            .filter(count -> numberIn(count, 0) == last)
            .mapToLong(count -> numberIn(count, 1))
            .max()
            .orElse(Long.MAX_VALUE);
    if (parts.size() <= most) {
      return;
    }
    boolean[] hasMore = {false};
    LogFiles.retryIfReplaced(
        () -> hasMore[0] = ReadLog.countDistinct(log) > most && log.parts().keySet().equals(parts));
    if (hasMore[0]) {
      throw refusal(
          "has files of another log, so rows may be there twice. If a backup has been copied over a"
              + " table that was made anew,");
    }
  }

  private Refusal refusal(String finding) {
    return Refusal.of(
        "%s %s rebuild the table: add --overwrite=all. To go on with the list as it is, delete"
            + " %s*.",
        UserPaths.display(new Path(table, LogFiles.FOLDER)),
        finding,
        UserPaths.display(new Path(table, PREFIX)));
  }

  private static boolean isMetBy(Set<String> parts, FileStatus count) {
    long later = LogFiles.lastNumber(parts) - numberIn(count, 0);
    return later > 0 || (later == 0 && parts.size() >= numberIn(count, 1));
  }

  /** The last part's number is at 0, and the count of parts at 1. */
  private static long numberIn(FileStatus count, int place) {
    return Long.parseLong(
        count.getPath().getName().substring(PREFIX.length()).split("-", -1)[place]);
  }
}
