package dev.annoop.runtime.internal.input.list;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.logs.MergeLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Applies a job's filter to listed files. A merged file is judged by the names of its origins, so
 * that compaction does not change which rows a job reads.
 */
final class NameFilter {
  private final FileFilter filter;
  private final @Nullable PathFilter pathFilter;

  /** By its identity, each merged file as each argument has reached it. */
  private final Map<String, List<ListedFile>> merged = new HashMap<>();

  NameFilter(FileFilter filter, Configuration conf) {
    this.filter = filter;
    this.pathFilter =
        filter.filterClass == null
            ? null
            : (PathFilter) ReflectionUtils.newInstance(filter.filterClass, conf);
  }

  /** A merged file passes for now, unless it is singled out to be excluded. */
  boolean mayWant(ListedFile file) {
    String name = file.name();
    if (!name.contains(MergeLog.MARK)
        || singlesOut(own -> filter.excludes(relative(file, own)), name)) {
      return wants(file, name);
    }
    merged.computeIfAbsent(file.identity, any -> new ArrayList<>(1)).add(file);
    return true;
  }

  /**
   * Once a file's origins are known, leaves out the unwanted ones. Returns whether any rows remain.
   */
  boolean narrow(ListedFile file) {
    List<ListedFile> reached = merged.get(file.identity);
    if (reached == null || reached.stream().anyMatch(this::takesAnyName)) {
      return true;
    }
    if (file.origins.isEmpty()) {
      return reached.stream().anyMatch(as -> wants(as, as.name()));
    }
    file.origins.forEach(origin -> origin.isLeftOut = true);
    for (ListedFile as : reached) {
      boolean isNamed = singlesOut(name -> isAskedFor(as, name), as.name());
      for (ListedFile origin : file.origins) {
        origin.isLeftOut &=
            !((isNamed || isAskedFor(as, origin.name())) && passes(as, origin.name()));
      }
    }
    file.keepOnly(origin -> true);
    return !file.deliveries().isEmpty();
  }

  /** Whether a pattern matches a merged file by the id of its run, and not by chance. */
  private static boolean singlesOut(Predicate<String> pattern, String name) {
    String run = FileNames.runOf(name);
    return pattern.test(name) && !pattern.test(name.replace(run, run.replaceAll("[0-9a-f]", "0")));
  }

  /** Whether a file of this name would be read, if it lay beside a listed one. */
  boolean wants(ListedFile beside, String name) {
    return isAskedFor(beside, name) && passes(beside, name);
  }

  private boolean takesAnyName(ListedFile beside) {
    return beside.glob == null && pathFilter == null && filter.patterns.isEmpty();
  }

  private boolean isAskedFor(ListedFile beside, String name) {
    return (beside.glob == null || beside.glob.matches(name))
        && filter.includes(relative(beside, name));
  }

  private boolean passes(ListedFile beside, String name) {
    String path = FileNames.folderOf(beside.path) + name;
    return filter.passes(path, relative(beside, name))
        && (pathFilter == null || pathFilter.accept(new Path(path)));
  }

  private static String relative(ListedFile beside, String name) {
    int end = beside.path.lastIndexOf('/') + 1;
    return beside.relativeStart < end
        ? beside.path.substring(beside.relativeStart, end) + name
        : name;
  }
}
