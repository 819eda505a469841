package dev.annoop.runtime.internal.output;

import dev.annoop.runtime.internal.hadoop.FileNames;
import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.FatalException;
import dev.annoop.runtime.internal.source.FileFilter;
import dev.annoop.runtime.internal.source.ListedFile;
import dev.annoop.runtime.internal.source.Listing;
import dev.annoop.runtime.internal.source.MergeLog;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Swaps merged files for those that they were made from, and notes that in the table's log. */
final class Compaction extends Target {
  /** By relative path, each file that goes as the tasks found it. */
  private final Map<String, MergeLog.Origin> sources = new HashMap<>();

  private final List<String> oldLog = new ArrayList<>();

  /** Makes one log of the table's and of those that the tasks have left in the result. */
  @Override
  void prepare(WorkFolder work) throws IOException {
    FileOps store = work.store;
    Path folder = new Path(work.result, MergeLog.FOLDER);
    List<MergeLog.Merge> merges = new ArrayList<>();
    for (FileStatus list : store.list(folder)) {
      if (!FileNames.isChecksum(list.getPath().getName())) {
        MergeLog.read(store.open(list.getPath()), list.getPath(), merges::add);
      }
    }
    store.delete(folder);
    if (merges.isEmpty()) {
      return;
    }
    merges.forEach(merge -> merge.origins.forEach(source -> sources.put(source.path, source)));
    List<FileStatus> earlier = new TableLog(store, work.output).files(MergeLog.NAME);
    earlier.forEach(file -> oldLog.add(MergeLog.FOLDER + "/" + file.getPath().getName()));
    String name =
        String.format(
            Locale.ROOT, "merged-%010d-%s.jsonl", TableLog.lastNumber(earlier) + 1, work.id());
    try (Writer out = MergeLog.start(store.create(new Path(folder, name)))) {
      Map<String, MergeLog.Merge> mergedAgain = carryOver(earlier, store, out);
      addFromOtherLogs(work, mergedAgain);
      for (MergeLog.Merge merge : merges) {
        MergeLog.write(flattened(merge, mergedAgain), out);
      }
    }
  }

  /**
   * Copies the earlier entries, and returns those of the files that go now. These stay for one more
   * compaction, for a reader that has listed them already.
   */
  private Map<String, MergeLog.Merge> carryOver(List<FileStatus> earlier, FileOps store, Writer out)
      throws IOException {
    Set<String> gone = new HashSet<>();
    Map<String, MergeLog.Merge> mergedAgain = new HashMap<>();
    for (FileStatus file : earlier) {
      MergeLog.read(
          store.open(file.getPath()), file.getPath(), merge -> gone.addAll(merge.replaces));
    }
    for (FileStatus file : earlier) {
      MergeLog.read(
          store.open(file.getPath()),
          file.getPath(),
          merge -> {
            if (sources.containsKey(merge.path)) {
              mergedAgain.put(merge.path, merge);
            }
            if (!gone.contains(merge.path)) {
              MergeLog.write(merge, out);
            }
          });
    }
    return mergedAgain;
  }

  /** Adds the files that were merged by compacting a folder above or below this one. */
  private void addFromOtherLogs(WorkFolder work, Map<String, MergeLog.Merge> mergedAgain)
      throws IOException {
    FileFilter any = new FileFilter();
    any.bareFiles = true;
    for (String source : sources.keySet()) {
      if (!source.contains(MergeLog.MARK) || mergedAgain.containsKey(source)) {
        continue;
      }
      Path path = UserPaths.child(work.output, source);
      for (ListedFile file : Listing.ofTable(path, any, work.store.fs.getConf())) {
        if (file.rewritten) {
          throw notAsLeft(source);
        }
        for (ListedFile listed : file.origins) {
          MergeLog.Origin origin = new MergeLog.Origin();
          // Files are merged only within their folder.
          origin.path = source.substring(0, source.lastIndexOf('/') + 1) + listed.name();
          origin.length = listed.length;
          origin.time = listed.time;
          origin.size = listed.size;
          MergeLog.Merge merge =
              mergedAgain.computeIfAbsent(source, unused -> new MergeLog.Merge());
          merge.length = file.length;
          merge.origins.add(origin);
        }
      }
    }
  }

  private static MergeLog.Merge flattened(
      MergeLog.Merge merge, Map<String, MergeLog.Merge> mergedAgain) throws FatalException {
    List<MergeLog.Origin> direct = new ArrayList<>(merge.origins);
    merge.origins.clear();
    for (MergeLog.Origin source : direct) {
      MergeLog.Merge earlier = mergedAgain.get(source.path);
      if (earlier == null) {
        merge.origins.add(source);
        continue;
      }
      if (earlier.length != source.length
          || earlier.origins.stream().mapToLong(origin -> origin.size).sum() != source.size) {
        throw notAsLeft(source.path);
      }
      merge.origins.addAll(earlier.origins);
      merge.replaces.add(source.path);
    }
    return merge;
  }

  @Override
  boolean reaches(String folder) {
    return false;
  }

  private static FatalException notAsLeft(String merged) {
    return FatalException.of(
        "%s is not as the last compaction left it. If it was compacted with another --header, give"
            + " that one. If it was rewritten, rename it, which makes all its rows new to a job"
            + " that follows the table.",
        merged);
  }

  @Override
  Commit planCommit(Map<String, FileStatus> result, OutputSnapshot output) throws FatalException {
    Commit commit = new Commit(result.keySet(), oldLog);
    for (MergeLog.Origin source : sources.values()) {
      if (!output.has(source.path, source.length, source.time)) {
        throw FatalException.of(
            "%s has changed or gone while it was merged, so nothing is swapped.", source.path);
      }
      String checksum = FileNames.checksumOf(source.path);
      commit.removed.add(source.path);
      if (output.has(checksum)) {
        commit.removed.add(checksum);
      }
    }
    commit.isFinal = true;
    return commit;
  }
}
