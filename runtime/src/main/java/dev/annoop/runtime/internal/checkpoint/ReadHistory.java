package dev.annoop.runtime.internal.checkpoint;

import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.ReadLog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the table's log says of the listed files, by their places. Of all other entries it keeps
 * only a few numbers, however long the log is.
 */
final class ReadHistory {

  private final Map<String, List<ListedFile>> listed = new HashMap<>();
  private final Set<ListedFile> read = new HashSet<>();

  /** The files whose path the log has with another length or time. */
  private final Set<ListedFile> known = new HashSet<>();

  /** For those among them that have taken the place of one that gave rows, its entry. */
  private final Map<ListedFile, ReadLog.Entry> changed = new HashMap<>();

  /** By {@link InputNames#overwriteUnit}, the last entry whose file is not listed. */
  private final Map<String, ReadLog.Entry> vanished = new HashMap<>();

  private @Nullable Set<String> partitionsWithReadFiles;
  private final Map<String, String> oldestRuns = new HashMap<>();

  ReadHistory(List<ListedFile> files) {
    for (ListedFile file : files) {
      listed.computeIfAbsent(file.identity, path -> new ArrayList<>(1)).add(file);
    }
  }

  /** Adds the log's next entry, and returns whether this one's file is listed as it was. */
  boolean add(ReadLog.Entry entry) {
    if (entry.was != null) {
      noteMove(entry.was, entry.path, entry.start);
    }
    List<ListedFile> named = listedAt(entry.path);
    boolean same = false;
    for (ListedFile file : named) {
      if (entry.hasStamp(file.length, file.time)) {
        read.add(file);
        same = true;
      }
    }
    for (ListedFile file : named) {
      if (same) {
        // The last file of that name is accounted for, so any other is a new one.
        changed.remove(file);
      } else {
        known.add(file);
        if (entry.gaveRows()) {
          changed.put(file, entry);
        }
      }
    }
    if (named.isEmpty() && entry.gaveRows()) {
      vanished.put(InputNames.overwriteUnit(entry.path), entry);
    }
    return same;
  }

  /**
   * A file that has turned up elsewhere has neither changed nor vanished, unless it is the backup
   * that was made before an edit.
   */
  void noteMove(String from, String to, long start) {
    if (InputNames.isBackup(from, to)) {
      return;
    }
    for (ListedFile file : listedAt(from)) {
      changed.computeIfPresent(file, (unused, entry) -> entry.start == start ? null : entry);
    }
    vanished.computeIfPresent(
        InputNames.overwriteUnit(from), (unused, entry) -> entry.path.equals(from) ? null : entry);
  }

  static ReadLog.Entry entryOf(ListedFile file, @Nullable Fingerprint print) {
    ReadLog.Entry entry = file.entry();
    if (print != null) {
      entry.start = print.start;
      entry.digest = print.digest;
    }
    return entry;
  }

  boolean isRead(ListedFile file) {
    return read.contains(file);
  }

  boolean knowsPathOf(ListedFile file) {
    return read.contains(file) || known.contains(file);
  }

  boolean hasChanged(ListedFile file) {
    return changed.containsKey(file);
  }

  boolean hasReadFiles() {
    return !read.isEmpty();
  }

  /** The entry's file, if it is listed as it was. */
  @Nullable ListedFile listed(ReadLog.Entry entry) {
    return listedAt(entry.path).stream()
        .filter(file -> entry.hasStamp(file.length, file.time))
        .findAny()
        .orElse(null);
  }

  /** Any entry whose file is not listed, or null. */
  ReadLog.@Nullable Entry anyVanished() {
    return vanished.isEmpty() ? null : vanished.values().iterator().next();
  }

  /**
   * Whether a file that was read is not listed, among those that an overwrite replaces with this
   * path.
   */
  boolean hasVanishedBeside(String path) {
    return vanished.containsKey(InputNames.overwriteUnit(path));
  }

  ReadLog.@Nullable Entry vanishedBelow(String folder) {
    return vanished.values().stream()
        .filter(entry -> UserPaths.isWithin(entry.path, folder))
        .findAny()
        .orElse(null);
  }

  /** Whether the table still has a file that was read, of the entry's run or an earlier one. */
  boolean hasOutlived(ReadLog.Entry gone, String table) {
    String oldest =
        oldestRuns.computeIfAbsent(
            table,
            any ->
                read.stream()
                    .filter(file -> UserPaths.isWithin(file.identity, table))
                    .map(file -> FileNames.runOf(file.name()))
                    .filter(run -> !run.isEmpty())
                    .min(Comparator.naturalOrder())
                    .orElse(""));
    return !oldest.isEmpty() && oldest.compareTo(FileNames.runOf(FileNames.nameOf(gone.path))) <= 0;
  }

  boolean hasReadFilesBelow(String folder) {
    return read.stream().anyMatch(file -> UserPaths.isWithin(file.identity, folder));
  }

  List<ListedFile> listedAt(String path) {
    return listed.getOrDefault(path, Collections.emptyList());
  }

  /** If no file that was read is left in this one's folder, the last that was; otherwise null. */
  ReadLog.@Nullable Entry predecessorOf(ListedFile file) {
    String partition = vanished.isEmpty() ? "" : InputNames.overwriteUnit(file.identity);
    if (!vanished.containsKey(partition)) {
      return null;
    }
    if (partitionsWithReadFiles == null) {
      partitionsWithReadFiles =
          read.stream().map(each -> InputNames.overwriteUnit(each.identity)).collect(toSet());
    }
    return partitionsWithReadFiles.contains(partition) ? null : vanished.get(partition);
  }
}
