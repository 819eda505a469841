package dev.annoop.runtime.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.output.publish.FolderLog;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Notices that a folder which is read has been rebuilt, restored or made anew, so that its new
 * files may have old rows. The run keeps the name of the last part of that folder's own log. Each
 * later state of the same log descends from that part.
 */
final class FollowedTables {
  private final RunProgress progress;
  private final Configuration conf;
  private final Map<Path, Boolean> startedOver = new HashMap<>();

  FollowedTables(RunProgress progress, Configuration conf) {
    this.progress = progress;
    this.conf = conf;
  }

  /**
   * Whether a new file is of such a table. The output's next run goes by the table as it is now.
   */
  boolean hasStartedOver(ListedFile file) throws IOException {
    if (!FileNames.isPart(file.name())) {
      return false;
    }
    Path table = UserPaths.tableOf(new Path(file.identity).getParent());
    if (!startedOver.containsKey(table)) {
      LogFiles.retryIfReplaced(() -> startedOver.put(table, check(table)));
    }
    return requireNonNull(startedOver.get(table));
  }

  private boolean check(Path table) throws IOException {
    FolderLog log = new FolderLog(new FileOps(table, conf), table);
    String source = new Path(table, LogFiles.FOLDER).toString();
    String seen = progress.positionOf(source).orElse("");
    String last = log.parts().keySet().stream().max(Comparator.naturalOrder()).orElse("");
    if (last.equals(seen)) {
      return false;
    }
    ReadLog.Entry entry = ReadLog.Entry.at(source, last);
    // It claims no rows, so two runs that read different files of the table may both log it.
    entry.was = source;
    progress.note(entry);
    return !seen.isEmpty() && !ReadLog.descendsFrom(log, seen);
  }
}
