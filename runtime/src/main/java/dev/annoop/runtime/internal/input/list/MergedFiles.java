package dev.annoop.runtime.internal.input.list;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.Stores;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.MergeLog;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Looks up each listed merged file by its name, which no other has, in its table's {@link
 * MergeLog}, to set its origins and to drop the files that it has replaced. Entries for files that
 * are not listed have no effect.
 */
final class MergedFiles {
  /** By name. A folder may have been copied, so several files can have one. */
  private final Map<String, List<ListedFile>> unresolved = new HashMap<>();

  /**
   * The merged file that holds each {@link #version} of an origin, and each earlier merged file.
   */
  private final Map<String, ListedFile> replaced = new HashMap<>();

  /** Whether two listed files have an origin in common. */
  private boolean sharesOrigins;

  private final Folders folders;
  private final Configuration conf;

  MergedFiles(Folders folders, Configuration conf) {
    this.folders = folders;
    this.conf = conf;
  }

  /**
   * During a swap, or after a crash in one, a merged file and its origins are both there. Returns
   * the dropped files whose merged file is as compaction left it.
   */
  List<ListedFile> resolveOrigins(List<ListedFile> files, List<ListedFile> marks)
      throws IOException {
    files.stream()
        .filter(file -> file.name().contains(MergeLog.MARK))
        .forEach(
            file -> unresolved.computeIfAbsent(file.name(), name -> new ArrayList<>(1)).add(file));
    Set<String> tried = new HashSet<>();
    for (ListedFile file : unresolved.values().stream().flatMap(List::stream).collect(toList())) {
      for (String table = ManagedTables.parent(file.identity);
          table != null && unresolved.containsKey(file.name());
          table = ManagedTables.parent(table)) {
        if (tried.add(table)) {
          readLog(table);
        }
      }
    }
    List<ListedFile> leftovers = new ArrayList<>();
    if (!replaced.isEmpty()) {
      files.removeIf(
          file -> {
            ListedFile merged = replaced.getOrDefault(file.identity, replaced.get(version(file)));
            if (merged != null && !merged.rewritten) {
              leftovers.add(file);
            }
            return merged != null;
          });
    }
    if (sharesOrigins) {
      checkNoTwins(files);
    }
    for (ListedFile mark : marks) {
      checkSwap(mark, files);
    }
    return leftovers;
  }

  /** Backups of a table that has been compacted twice over may each have their own merged file. */
  private static void checkNoTwins(List<ListedFile> files) throws Refusal {
    Map<String, ListedFile> holders = new HashMap<>();
    for (ListedFile merged : files) {
      for (ListedFile origin : merged.origins) {
        ListedFile other = holders.put(version(origin), merged);
        if (other != null && other != merged) {
          throw Refusal.of(
              "%s and %s both have the rows of %s. Delete the one that has been restored.",
              UserPaths.display(merged.path), other.name(), origin.name());
        }
      }
    }
  }

  /** Refuses a half-swapped folder in which the log no longer tells the origins from the rest. */
  private static void checkSwap(ListedFile mark, List<ListedFile> files) throws Refusal {
    String folder = FileNames.folderOf(mark.identity);
    String run = mark.name().substring(FileNames.HALF_COMPACTED.length()).split("\\.", 2)[0];
    NavigableMap<String, ListedFile> beside = new TreeMap<>();
    files.stream()
        .filter(
            file ->
                file.identity.startsWith(folder) && file.identity.indexOf('/', folder.length()) < 0)
        .forEach(file -> beside.put(file.identity, file));
    for (ListedFile merged : beside.values()) {
      if (merged.name().contains(run + MergeLog.MARK)
          && (merged.origins.isEmpty()
              || merged.origins.stream().anyMatch(origin -> hasLookalike(origin, beside)))) {
        throw Refusal.of(
            "%s is half compacted, and has since been moved, copied or rewritten. Delete the files"
                + " there that the table's %s/merged-*.jsonl names as parts of %s, and then %s*.",
            UserPaths.display(folder), LogFiles.FOLDER, merged.name(), FileNames.HALF_COMPACTED);
      }
    }
  }

  /** Whether the origin is there with another time, or with a further suffix. */
  private static boolean hasLookalike(ListedFile origin, NavigableMap<String, ListedFile> files) {
    ListedFile same = files.get(origin.identity);
    return (same != null && same.length == origin.length)
        || !files.subMap(origin.identity + ".", origin.identity + "/").isEmpty();
  }

  /** Several files may have had one name in turn, unless a run has appended them. */
  private static String version(ListedFile file) {
    return file.length
        + " "
        + (FileNames.isAppended(file.name()) ? 0 : file.time)
        + " "
        + file.identity;
  }

  private void readLog(String table) throws IOException {
    Optional<ListedFile> log =
        folders.findFolders(Collections.singletonList(table + "/" + LogFiles.FOLDER)).get(0);
    if (!log.isPresent()) {
      return;
    }
    List<ListedFile> folder = Collections.singletonList(log.get());
    LogFiles.retryIfReplaced(
        () -> {
          for (ListedFile file : folders.children(folder).get(0)) {
            if (MergeLog.NAME.matcher(file.name()).matches()) {
              Path path = new Path(file.path);
              FileSystem fs = path.getFileSystem(conf);
              boolean keepsTimes = !Stores.isObjectStore(path, fs);
              MergeLog.read(
                  fs.open(path),
                  path,
                  merge -> {
                    List<ListedFile> named = unresolved.remove(FileNames.nameOf(merge.path));
                    if (named != null) {
                      named.forEach(merged -> apply(merge, merged, keepsTimes));
                    }
                  });
            }
          }
        });
  }

  /** Files merge only within a folder, so the origins move with the merged file. */
  private void apply(MergeLog.Merge merge, ListedFile merged, boolean keepsTimes) {
    String folder = FileNames.folderOf(merged.identity);
    merge.replaces.forEach(path -> replaced.put(folder + FileNames.nameOf(path), merged));
    merged.rewritten = merged.length != merge.length;
    merged.touched = keepsTimes && merge.time != 0 && merged.time != merge.time;
    merged.header = merge.header;
    List<ListedFile> origins = new ArrayList<>();
    for (MergeLog.Origin origin : merge.origins) {
      ListedFile earlier =
          new ListedFile(
              folder + FileNames.nameOf(origin.path), false, origin.length, 0, origin.time, false);
      earlier.size = origin.size;
      earlier.start = origin.start;
      earlier.digest = origin.digest;
      earlier.isOrigin = true;
      origins.add(earlier);
      sharesOrigins |= replaced.put(version(earlier), merged) != null;
    }
    merged.origins = merged.rewritten ? Collections.emptyList() : origins;
  }
}
