package dev.annoop.runtime.internal.input.list;

import dev.annoop.internal.Glob;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.logs.MergeLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** An input argument with wildcards: a fixed folder, and a glob below it. */
final class PathPattern {
  /** The full path up to the first wildcard. */
  final String base;

  private final Glob glob;
  private final Glob.@Nullable Step last;
  private final Configuration conf;

  /** The braces of {@code typed} must have been expanded. */
  PathPattern(String typed, Configuration conf) throws IOException {
    String root = typed.startsWith("/") ? "/" : "./";
    String below = typed;
    if (UserPaths.hasScheme(typed)) {
      below = typed.replaceFirst("^[^:]+:(//[^/]*)?", "");
      root = typed.substring(0, typed.length() - below.length()) + "/";
    }
    this.conf = conf;
    glob = new Glob(below, false);
    StringJoiner fixed = new StringJoiner("/", root, "");
    last = glob.steps.isEmpty() ? null : glob.steps.get(glob.steps.size() - 1);
    while (!glob.steps.isEmpty() && !glob.steps.get(0).literal.isEmpty()) {
      fixed.add(glob.steps.remove(0).literal);
    }
    base = UserPaths.qualify(fixed.toString(), conf).toString();
  }

  /**
   * @param isChoice whether braces have given it. Like a glob, it then stands for files that have
   *     been merged
   */
  List<ListedFile> matches(Folders folders, ManagedTables tables, boolean isChoice)
      throws IOException {
    List<ListedFile> found = folders.existing(Collections.singletonList(base));
    if (found.isEmpty() && glob.steps.isEmpty() && last != null && isChoice) {
      found =
          mergedIn(
              folders.existing(Collections.singletonList(new Path(base).getParent().toString())),
              folders);
    }
    for (Glob.Step step : glob.steps) {
      List<ListedFile> parents =
          found.stream().filter(file -> file.folder).collect(Collectors.toList());
      if (step.anyDepth) {
        found = withAllBelow(parents, folders, tables);
      } else if (!step.literal.isEmpty()) {
        found =
            folders.existing(
                parents.stream()
                    .map(parent -> parent.childPath(step.literal))
                    .collect(Collectors.toList()));
        if (step.equals(last)) {
          Set<String> inner =
              found.stream()
                  .filter(file -> file.folder)
                  .map(file -> file.path)
                  .collect(Collectors.toSet());
          parents.removeIf(parent -> inner.contains(parent.childPath(step.literal)));
          found.addAll(mergedIn(parents, folders));
        }
      } else {
        found =
            visibleChildren(
                parents,
                folders,
                tables,
                file -> step.matches(file.name()) || (step.equals(last) && isMerged(file)));
      }
    }
    if (last != null) {
      keepMergedWithAMatch(found, last, folders);
    }
    return found;
  }

  private static List<ListedFile> mergedIn(List<ListedFile> parents, Folders folders)
      throws IOException {
    return visibleChildren(
        parents.stream().filter(file -> file.folder).collect(Collectors.toList()),
        folders,
        new ManagedTables(),
        PathPattern::isMerged);
  }

  private static boolean isMerged(ListedFile file) {
    return !file.folder && file.name().contains(MergeLog.MARK);
  }

  /** The files that the glob means may have been merged into one of another name. */
  private void keepMergedWithAMatch(List<ListedFile> found, Glob.Step step, Folders folders)
      throws IOException {
    List<ListedFile> merged =
        found.stream().filter(PathPattern::isMerged).collect(Collectors.toList());
    merged.forEach(file -> file.glob = step);
    merged.removeIf(file -> step.matches(file.name()));
    new MergedFiles(folders, conf).resolveOrigins(merged, Collections.emptyList());
    found.removeIf(
        file ->
            isMerged(file)
                && !step.matches(file.name())
                && file.origins.stream().noneMatch(origin -> step.matches(origin.name())));
  }

  /** Whether the pattern would pick up a part file written to this folder. */
  boolean wouldRead(String outputIdentity) throws IOException {
    String root = UserPaths.identity(new Path(base), conf);
    if (!UserPaths.isWithin(outputIdentity, root)) {
      return false;
    }
    String below =
        (outputIdentity.substring(root.length()) + "/part-r-00000").replaceFirst("^/", "");
    return glob.matches(below.split("/", -1), true);
  }

  private static List<ListedFile> withAllBelow(
      List<ListedFile> roots, Folders folders, ManagedTables tables) throws IOException {
    List<ListedFile> all = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    List<ListedFile> level = new ArrayList<>(roots);
    while (!level.isEmpty()) {
      level.sort(Comparator.comparing(folder -> folder.link));
      level.removeIf(folder -> !seen.add(folder.identity));
      all.addAll(level);
      level = visibleChildren(level, folders, tables, file -> file.folder);
    }
    return all;
  }

  private static List<ListedFile> visibleChildren(
      List<ListedFile> parents, Folders folders, ManagedTables tables, Predicate<ListedFile> test)
      throws IOException {
    List<ListedFile> found = new ArrayList<>();
    List<List<ListedFile>> listings = folders.children(parents);
    for (int i = 0; i < listings.size(); i++) {
      tables.notice(parents.get(i), listings.get(i), folders);
      listings.get(i).stream()
          .filter(file -> !FileNames.isHidden(file.name()))
          .filter(test)
          .forEach(found::add);
    }
    return found;
  }
}
