package dev.annoop.runtime.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.output.publish.FolderLog;
import dev.annoop.runtime.internal.spi.table.Connectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a folder which is read has been rebuilt, restored or made anew, so that its new
 * files may have old rows. The run keeps the name of the last part of that folder's own log, from
 * which each later state of the same log descends. It also keeps the digest of one file in that
 * part, which shows a table that is made from the same input. Either finds the table at another
 * path.
 */
final class FollowedTables {
  private static final String LOG = "/" + LogFiles.FOLDER;

  /** How a table stands to those that earlier runs have read. */
  private static final class Past {
    boolean hasStartedOver;

    /** Nothing tells whether its rows are those of an Iceberg table that was followed. */
    boolean mayReplaceIceberg;

    /** If it has no log, and all that was read of it is gone, when its first run ended. */
    long madeAt = Long.MIN_VALUE;

    /** Where it was, if this is the first run to see it here. */
    final List<String> formerPlaces = new ArrayList<>();
  }

  private final RunProgress progress;
  private final Configuration conf;
  private final Map<Path, Past> pasts = new HashMap<>();

  FollowedTables(RunProgress progress, Configuration conf) {
    this.progress = progress;
    this.conf = conf;
  }

  /** Whether earlier runs have followed a table of either kind. */
  boolean hasAny() throws IOException {
    return hasIceberg()
        || progress.positionsBelow("").keySet().stream().anyMatch(source -> source.endsWith(LOG));
  }

  private boolean hasIceberg() throws IOException {
    return !progress.positionsBelow(Connectors.ICEBERG + ":").isEmpty();
  }

  /**
   * Why a file that seems new may have rows that were read, or null. The output's next run goes by
   * the table as it is now.
   */
  @Nullable String doubtAbout(ListedFile file, ReadHistory history) throws IOException {
    if (!FileNames.isPart(file.name())) {
      return null;
    }
    Path table = UserPaths.tableOf(new Path(file.identity).getParent());
    if (!pasts.containsKey(table)) {
      LogFiles.retryIfReplaced(() -> pasts.put(table, pastOf(table, history)));
    }
    Past past = requireNonNull(pasts.get(table));
    if (past.hasStartedOver || (FileNames.isAppended(file.name()) && file.time <= past.madeAt)) {
      return "is of a table that has been rebuilt, restored or made anew since an earlier run read"
          + " it";
    }
    if (past.mayReplaceIceberg) {
      return "is of a table that is new to the output, and may have the rows of one that earlier"
          + " runs have read";
    }
    for (String former : past.formerPlaces) {
      if (history.hasVanishedBeside(former + file.identity.substring(table.toString().length()))) {
        return "is of a table that was in "
            + UserPaths.display(former)
            + ", and may stand in for files that were read there";
      }
    }
    return null;
  }

  private Past pastOf(Path table, ReadHistory history) throws IOException {
    FolderLog log = new FolderLog(new FileOps(table, conf), table);
    String source = new Path(table, LogFiles.FOLDER).toString();
    String seen = partIn(progress.positionOf(source).orElse(""));
    String last = log.parts().keySet().stream().max(Comparator.naturalOrder()).orElse("");
    Past past = new Past();
    if (last.equals(seen)) {
      past.madeAt = last.isEmpty() ? madeAt(table, history) : past.madeAt;
      return past;
    }
    ReadLog.Entry entry =
        ReadLog.Entry.at(source, last.isEmpty() ? "" : last + " " + ReadLog.lastDigest(log, last));
    // It claims no rows, so two runs that read different files of the table may both log it.
    entry.was = source;
    progress.note(entry);
    if (seen.isEmpty()) {
      past.mayReplaceIceberg = hasIceberg();
      findElsewhere(log, history, past);
    } else {
      past.hasStartedOver = !ReadLog.descendsFrom(log, seen);
    }
    return past;
  }

  /** An append leaves {@code _SUCCESS} as it is, so that has the time of the table's first run. */
  private long madeAt(Path table, ReadHistory history) throws IOException {
    ReadLog.Entry gone = history.vanishedBelow(table.toString());
    if (gone == null
        || history.hasReadFilesBelow(table.toString())
        || Comparison.isStillThere(gone, conf)) {
      return Long.MIN_VALUE;
    }
    FileStatus success =
        new FileOps(table, conf).status(new Path(table, FileOutputCommitter.SUCCEEDED_FILE_NAME));
    return success == null ? Long.MIN_VALUE : success.getModificationTime();
  }

  /** Compares a table that is new to the output with those whose files have left the input. */
  private void findElsewhere(FolderLog log, ReadHistory history, Past past) throws IOException {
    Set<String> digests = new HashSet<>();
    for (Map.Entry<String, String> other : progress.positionsBelow("").entrySet()) {
      String source = other.getKey();
      String part = partIn(other.getValue());
      if (source.endsWith(LOG) && !part.isEmpty()) {
        String table = source.substring(0, source.length() - LOG.length());
        if (history.vanishedBelow(table) == null) {
          continue;
        }
        if (ReadLog.descendsFrom(log, part)) {
          past.formerPlaces.add(table);
        } else {
          digests.add(other.getValue().substring(part.length()).trim());
        }
      }
    }
    digests.remove("");
    if (past.formerPlaces.isEmpty() && !digests.isEmpty()) {
      ReadLog.read(log, entry -> past.hasStartedOver |= digests.contains(entry.digest));
    }
  }

  private static String partIn(String position) {
    return position.split(" ", 2)[0];
  }
}
